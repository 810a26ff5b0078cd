#include <krene/reduced/range.hpp>

#include <numeric>

namespace krene::reduced {

Range::Range(const Problem& problem)
    : low(problem.values), spans(Matrix::Zero(low.size(), std::ssize(problem.actuated))) {
    for (Index k = 0; k < spans.cols(); ++k) {
        const elastic::Actuation& actuation = problem.definition.actuations[k];
        low[problem.actuated[k]] = actuation.min;
        spans(problem.actuated[k], k) = actuation.max - actuation.min;
    }
    if (problem.actuated.empty()) {
        low = problem.unloaded;
        spans = problem.values - problem.unloaded;
    }
}

/// A Latin hypercube.
Matrix Range::spread(int count) const {
    Matrix shares = linear::noise(spans.cols(), count, 2);
    std::vector<int> order(count);
    for (Index axis = 0; axis < shares.rows(); ++axis) {
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](int k) { return shares(axis, k); });
        for (int rank = 0; rank < count; ++rank) {
            shares(axis, order[rank]) = 1 - rank / std::max(count - 1.0, 1.0);
        }
    }
    return shares;
}

Matrix Range::unseen(int count) const {
    return (linear::noise(spans.cols(), count, 3).array() + 1) / 2;
}

std::vector<Motion> poses(elastic::System& system, const Vector& values) {
    return elastic::Integrator(system).run(values, 16);
}

} // namespace krene::reduced
