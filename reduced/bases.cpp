#include <krene/reduced/bases.hpp>

#include <krene/core/error.hpp>

namespace krene::reduced {

using namespace linear;

namespace {

Matrix extended(const Problem& problem, const Matrix& basis, const Matrix& columns, Index most) {
    return beside(basis, principal_directions(columns, basis, problem.mass, most));
}

/// -T[i, j] for each pair i <= j of the directions.
Matrix pair_forces(FullSystem& system, const Setting& at, const Matrix& motions, const Matrix& values) {
    Matrix forces(system.size(), motions.cols() * (motions.cols() + 1) / 2);
    for (Index j = 0, pair = 0; j < motions.cols(); ++j) {
        for (Index i = 0; i <= j; ++i) {
            forces.col(pair++) =
                -system.third_derivative(at, {motions.col(i), values.col(i)}, {motions.col(j), values.col(j)});
        }
    }
    return forces;
}

Matrix first_forces(FullSystem& system, const Setting& at, const Matrix& directions) {
    Matrix forces(system.size(), directions.cols());
    for (Index k = 0; k < directions.cols(); ++k) {
        forces.col(k) = -system.curvature(at, {0 * at.x, directions.col(k)}).x;
    }
    return forces;
}

/// A unit direction for each value of a pin that is not zero throughout the range.
Matrix moving_pins(const Problem& problem) {
    const Range range(problem);
    const Vector is_pin = inner(problem.pins, Vector::Ones(problem.unknowns()));
    Matrix directions(is_pin.size(), 0);
    for (Index k = 0; k < is_pin.size(); ++k) {
        if (is_pin[k] > 0 && (range.low[k] != 0 || !range.spans.row(k).isZero(0))) {
            directions = beside(directions, Vector::Unit(is_pin.size(), k));
        }
    }
    return directions;
}

} // namespace

Matrix snapshots(FullSystem& system, const Matrix& values) {
    Matrix columns(system.size(), 0);
    for (Index k = 0; k < values.cols(); ++k) {
        for (const Motion& pose : poses(system, values.col(k))) {
            columns.conservativeResize(Eigen::NoChange, columns.cols() + 1);
            columns.rightCols(1) = system.displacement(pose.now);
        }
    }
    return columns;
}

Matrix pod_basis(const FullSystem& system, const Matrix& displacements, int size) {
    const Vector is_free = system.coordinates_of(Vector::Ones(system.size()));
    return principal_directions(is_free.asDiagonal() * displacements, Matrix(), system.problem().mass, size);
}

/// A mode's amplitude under a load goes as 1 / omega^2, but weighing by 1 / omega keeps more of the higher pairs
/// (Barbic and James 2005).
Matrix modal_basis(FullSystem& system, const elastic::Modes& modes, int size, bool derivatives) {
    const Problem& problem = system.problem();
    const Setting rest{Vector::Zero(system.size()), problem.unloaded};
    const Index elastic = modes.shapes.cols() - modes.rigid;
    const Index kept =
        derivatives ? std::min(elastic, std::max<Index>((elastic + 1) / 2, std::lround(std::sqrt(2 * elastic)) - 1))
                    : elastic;
    Matrix basis = modes.shapes.leftCols(modes.rigid + kept);
    const Index paired = std::min<Index>(kept, 20);
    if (derivatives && paired > 0) {
        const Matrix weighted = basis.middleCols(modes.rigid, paired) *
                                modes.frequencies.segment(modes.rigid, paired).cwiseInverse().asDiagonal();
        const Matrix forces = pair_forces(system, rest, weighted, Matrix::Zero(rest.a.size(), paired));
        basis = extended(problem, basis, static_response(system, modes, forces), size - basis.cols());
    }
    const Matrix pins = moving_pins(problem);
    return pins.cols() == 0 ? basis
                            : extended(problem, basis, static_response(system, modes, first_forces(system, rest, pins)),
                                       pins.cols());
}

/// H x_i = -g_i
Sensitivities::Sensitivities(FullSystem& system, const Vector& values, const Matrix& directions)
    : system_(system), at_{elastic::equilibrium(system, values), values}, directions_(directions) {
    factorise_stable(system, at_);
    first_ = solved(system, first_forces(system, at_, directions));
}

/// H x_ij = -(T[x_i, x_j] + H_i x_j + H_j x_i + g_ij), which is one third derivative along (x_i, a_i) and (x_j, a_j).
Matrix Sensitivities::second(const Matrix& mixtures) const {
    return solved(system_, pair_forces(system_, at_, times(first_, mixtures), times(directions_, mixtures)));
}

/// Pairs grow as the square of the actuations. So only those of the mixtures that move the body most are found, and
/// then all terms compete by their size over the range.
Matrix actuation_basis(FullSystem& system, int size, int order) {
    const Problem& problem = system.problem();
    if (rigid_modes(problem).cols() > 0) {
        throw InputError("reduce.basis", "is built at an equilibrium, so the body must be pinned");
    }
    const Sensitivities series(system, problem.values, Range(problem).spans / 2);
    Matrix terms = series.first();
    if (order == 2) {
        const Matrix mixtures = symmetric_spectrum(inner(terms, times(problem.mass, terms))).vectors;
        const Index paired = std::min<Index>(mixtures.cols(), std::lround(std::sqrt(8 * size)));
        terms = beside(terms, series.second(mixtures.leftCols(paired)) / 2);
    }
    const Matrix basis = principal_directions(series.equilibrium(), Matrix(), problem.mass, 1);
    return extended(problem, basis, terms, size - basis.cols());
}

} // namespace krene::reduced
