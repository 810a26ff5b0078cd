#include <krene/reduced/nonnegative.hpp>

#include <krene/core/host_loop.hpp>

namespace krene::reduced {

using namespace linear;

namespace {

/// The columns in use, with their products.
class ActiveSet {
public:
    ActiveSet(const Matrix& a, const Vector& b) : a_(a), b_(b), columns_(a.rows(), 0) {}

    [[nodiscard]] const std::vector<Index>& numbers() const { return numbers_; }
    [[nodiscard]] const Vector& weights() const { return weights_; }
    [[nodiscard]] Vector residual() const { return numbers_.empty() ? b_ : Vector(b_ - times(columns_, weights_)); }

    /// Moves toward the least-squares weights, and drops each column whose weight reaches zero on the way.
    void add(Index number) {
        const Index size = std::ssize(numbers_) + 1;
        numbers_.push_back(number);
        columns_.conservativeResize(Eigen::NoChange, size);
        columns_.rightCols(1) = a_.col(number);
        gram_.conservativeResize(size, size);
        gram_.rightCols(1) = inner(columns_, a_.col(number));
        gram_.bottomRows(1) = gram_.rightCols(1).transpose().eval();
        gram_(size - 1, size - 1) += 1e-11;
        weights_.conservativeResize(size);
        weights_[size - 1] = 0;
        while (!numbers_.empty()) {
            const Matrix lower = cholesky_factor(gram_).value();
            const Vector best = backward_solve(lower, forward_solve(lower, inner(columns_, b_)));
            Index first = 0;
            const double share =
                (best.array() < 0).select(weights_.array() / (weights_ - best).array(), 1).minCoeff(&first);
            weights_ += share * (best - weights_);
            if (share == 1) {
                return;
            }
            drop(first);
        }
    }

private:
    void drop(Index place) {
        const Index last = std::ssize(numbers_) - 1;
        numbers_[place] = numbers_[last];
        weights_[place] = weights_[last];
        columns_.col(place) = columns_.col(last);
        gram_.col(place) = gram_.col(last);
        gram_.row(place) = gram_.row(last);
        numbers_.pop_back();
        weights_.conservativeResize(last);
        columns_.conservativeResize(Eigen::NoChange, last);
        gram_.conservativeResize(last, last);
    }

    const Matrix& a_;
    const Vector& b_;
    std::vector<Index> numbers_;
    Matrix columns_;
    Matrix gram_;
    Vector weights_;
};

} // namespace

Vector sparse_nonnegative_fit(Matrix a, const Vector& b, double tolerance, Index most) {
    const Vector lengths = a.colwise().norm().cwiseMax(1e-150);
    a.array().rowwise() /= lengths.transpose().array();
    ActiveSet active(a, b);
    Vector gains(a.cols());
    for (Index round = 0; round < 4 * most && std::ssize(active.numbers()) < most; ++round) {
        const Vector residual = active.residual();
        constexpr Index run = 256;
        for_each_on_host("nonnegative fit: gains", static_cast<int>((a.cols() + run - 1) / run), [&](int task) {
            for (Index k = task * run; k < std::min(task * run + run, a.cols()); ++k) {
                gains[k] = a.col(k).dot(residual);
            }
        });
        gains(active.numbers()).setZero();
        Index best = 0;
        if (residual.norm() <= tolerance || gains.maxCoeff(&best) <= 1e-6 * residual.norm()) {
            break;
        }
        active.add(best);
    }
    Vector x = Vector::Zero(a.cols());
    x(active.numbers()) = active.weights();
    return x.cwiseQuotient(lengths);
}

} // namespace krene::reduced
