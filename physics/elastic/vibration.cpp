#include <krene/physics/elastic/vibration.hpp>

#include <krene/core/error.hpp>
#include <krene/physics/elastic/newton.hpp>

#include <numbers>

namespace krene::elastic {

using namespace linear;

namespace {

/// K + shift M has a factor even where K is singular.
double shift_for(const Problem& problem, Index rigid) {
    return rigid > 0 ? 1e-5 * problem.rate_squared : 0;
}

Matrix without(const Matrix& rigid, const Sparse& mass, const Matrix& columns) {
    return rigid.cols() > 0 ? columns - times(rigid, inner(rigid, times(mass, columns))) : columns;
}

} // namespace

/// Block Lanczos on K^-1 M, kept orthogonal throughout. A block finds equal frequencies, which one vector can miss, and
/// reads the factor once for all its columns.
Modes vibration_modes(FullSystem& system, int count) {
    const Problem& problem = system.problem();
    const Matrix rigid = rigid_modes(problem);
    const double shift = shift_for(problem, rigid.cols());
    factorise_stable(system, {Vector::Zero(system.size()), problem.unloaded}, shift);
    const Index wanted = count - rigid.cols();
    if (wanted <= 0) {
        return {Vector::Zero(count), rigid.leftCols(count), count};
    }
    const Index width =
        std::min<Index>(wanted, 2 + problem.dimensions() * (1 + std::ranges::max(pieces_of(problem.mesh))) / 3 * 2);
    Matrix basis = rigid;
    Matrix projected;
    Matrix image = without(rigid, problem.mass, solved(system, times(problem.mass, noise(system.size(), width, 1))));
    Matrix weighted_image;
    for (Spectrum ritz;;) {
        const Matrix block = principal_directions(image, basis, problem.mass, width, 1e-11);
        const Index known = projected.rows();
        if (known >= wanted || block.cols() == 0) {
            // Only the last block's image leaves the basis, so that gives each Ritz vector's residual.
            ritz = symmetric_spectrum(projected);
            const Index found = std::min(wanted, known);
            const Vector residuals = block.cols() == 0 ? Vector::Zero(found).eval()
                                                       : times(inner(block, weighted_image),
                                                               ritz.vectors.bottomLeftCorner(image.cols(), found))
                                                             .colwise()
                                                             .norm()
                                                             .transpose()
                                                             .eval();
            if ((residuals.array() <= 1e-5 * ritz.values.head(found).array()).all()) {
                Modes modes{Vector::Zero(rigid.cols() + found),
                            beside(rigid, times(basis.rightCols(known), ritz.vectors.leftCols(found))), rigid.cols()};
                modes.frequencies.tail(found) =
                    (ritz.values.head(found).array().inverse() - shift).max(0).sqrt() / (2 * std::numbers::pi);
                return modes;
            }
        }
        if (known > 20 * wanted + 400) {
            throw RunError("the search for modes did not converge");
        }
        basis.conservativeResize(Eigen::NoChange, basis.cols() + block.cols());
        basis.rightCols(block.cols()) = block;
        image = without(rigid, problem.mass, solved(system, times(problem.mass, block)));
        weighted_image = times(problem.mass, image);
        const Matrix couplings = inner(basis.rightCols(known + block.cols()), weighted_image);
        projected.conservativeResize(couplings.rows(), couplings.rows());
        projected.rightCols(block.cols()) = couplings;
        projected.bottomRows(block.cols()) = couplings.transpose();
    }
}

Matrix static_response(FullSystem& system, const Modes& modes, const Matrix& forces) {
    const Sparse& mass = system.problem().mass;
    if (modes.rigid == 0) {
        return solved(system, forces);
    }
    const Matrix rigid = modes.shapes.leftCols(modes.rigid);
    const Matrix balanced = forces - times(mass, times(rigid, inner(rigid, forces)));
    Matrix response = Matrix::Zero(forces.rows(), forces.cols());
    for (int sweep = 0; sweep < 3; ++sweep) { // Each takes back the shift's share of the last.
        response = without(rigid, mass,
                           solved(system, balanced + shift_for(system.problem(), modes.rigid) * times(mass, response)));
    }
    return response;
}

double natural_step(const Problem& problem) {
    FullSystem system(problem, problem.solver_for_modes);
    const double frequency =
        vibration_modes(system, static_cast<int>(rigid_modes(problem).cols()) + 1).frequencies.tail(1).sum();
    const double end = problem.definition.time.value().end;
    return end / (100 * std::clamp(std::ceil(end * frequency / 2), 2.0, 100.0));
}

} // namespace krene::elastic
