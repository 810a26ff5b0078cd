#include <krene/physics/elastic/problem.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/triples.hpp>

#include <fmt/format.h>

namespace krene::elastic {

using namespace triples;

namespace {

/// A column for each rigid motion of each piece. Turns are scaled by the piece's size, to weigh as much as shifts.
Sparse motions_of(const VolumeMesh& mesh) {
    const int d = mesh.dimensions;
    const int each = 3 * d - 3;
    const std::vector<int> pieces = pieces_of(mesh);
    std::vector<Box> boxes(std::ranges::max(pieces) + 1, empty_box);
    if (boxes.size() > 256) {
        throw InputError(
            "body",
            fmt::format("the mesh is in {} separate pieces, and the limit is 256. Do its elements share their nodes?",
                        boxes.size()));
    }
    for (std::size_t node = 0; node < pieces.size(); ++node) {
        grow(boxes[pieces[node]], mesh.nodes[node]);
    }
    linear::Entries entries;
    for (int row = 0; row < std::ssize(pieces) * d; ++row) {
        const Box& box = boxes[pieces[row / d]];
        const Triple arm = 1 / diagonal(box) * (mesh.nodes[row / d] - center(box));
        for (int motion = 0; motion < each; ++motion) {
            entries.emplace_back(row, pieces[row / d] * each + motion, rigid_motion(d, motion, arm, row % d));
        }
    }
    return linear::sparse(std::ssize(pieces) * d, std::ssize(boxes) * each, entries);
}

/// A row for each spring: its change in length, by the displacements.
Sparse stretches_of(const Problem& problem) {
    const int d = problem.dimensions();
    linear::Entries entries;
    int row = 0;
    for (const Terms& terms : problem.terms) {
        if (terms.law == Law::spring) {
            Triple offset{};
            std::copy_n(&problem.values[terms.first_value + 2], d, offset.begin());
            for (int k = 0; k < terms.width; ++k) {
                offset = offset - terms.table[k] * problem.mesh.nodes[terms.nodes[k]];
            }
            for (int k = 0; k < terms.width * d; ++k) {
                entries.emplace_back(row, terms.nodes[k / d] * d + k % d, terms.table[k / d] * unit(offset)[k % d]);
            }
            ++row;
        }
    }
    return linear::sparse(row, problem.unknowns(), entries);
}

/// The mixtures of the motions that meet every constraint.
Matrix unresisted(const Problem& problem, const Sparse& motions) {
    const Sparse stretches = stretches_of(problem);
    Matrix violations(motions.cols(), motions.cols());
    for (Index k = 0; k < motions.cols(); ++k) {
        const Vector motion = linear::times(motions, Vector::Unit(motions.cols(), k));
        Vector reaction = linear::inner(stretches, linear::times(stretches, motion));
        for (Index row = 0; row < motion.size(); ++row) {
            reaction[row] += problem.fixed[row] != 0 ? motion[row] : 0;
        }
        violations.col(k) = linear::inner(motions, reaction);
    }
    const auto [values, vectors] = linear::symmetric_spectrum(violations);
    return vectors.rightCols((values.array() <= 1e-13 * values[0]).count());
}

} // namespace

Matrix rigid_modes(const Problem& problem) {
    const Sparse motions = motions_of(problem.mesh);
    const Matrix modes = linear::times(motions, unresisted(problem, motions));
    return linear::principal_directions(modes, Matrix(), problem.mass, modes.cols());
}

void require_held(const Problem& problem) {
    if (problem.definition.time || (problem.values == problem.unloaded && problem.actuated.empty())) {
        return;
    }
    if (const Index free = unresisted(problem, motions_of(problem.mesh)).cols(); free > 0) {
        throw InputError(
            "pin",
            fmt::format("the body is loaded but {}, so it has no equilibrium. Add a [[pin]], or [time] to let it move",
                        problem.pins.nonZeros() == 0 ? "not pinned"
                                                     : fmt::format("its pins leave {} rigid motions free", free)));
    }
}

} // namespace krene::elastic
