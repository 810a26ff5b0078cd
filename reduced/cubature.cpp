#include <krene/reduced/cubature.hpp>

#include <krene/core/error.hpp>
#include <krene/reduced/nonnegative.hpp>

#include <utility>

namespace krene::reduced {

using namespace linear;

namespace {

/// A random share of each kind of term keeps the fit's size apart from the mesh's.
Cubature candidates_of(const Problem& problem) {
    const int each = std::clamp(
        12'000 / static_cast<int>(
                     std::ranges::count_if(problem.terms, [](const auto& terms) { return terms.items() > 1; }) + 1),
        200, 6000);
    Cubature candidates;
    for (int kind = 0; kind < std::ssize(problem.terms); ++kind) {
        const int count = problem.terms[kind].items();
        const Matrix draws = noise(count, 1, kind);
        for (int number = 0; number < count; ++number) {
            if ((draws(number) + 1) / 2 * count <= each) {
                candidates.items.push_back({kind, number});
            }
        }
    }
    return candidates;
}

/// The rows of the fit. Each pose's forces are measured by the energy of the displacement that they would cause, as a
/// share of the pose's own.
class Equations {
public:
    Equations(const Problem& problem, const Matrix& basis)
        : problem_(problem), whole_(problem, basis), candidates_(candidates_of(problem)),
          patchwork_(problem, candidates_), rows_(times(patchwork_.selection, basis).transpose()),
          loads_(inner(problem.loads, basis).transpose()) {
        const auto& time = problem.definition.time;
        shift_ = time ? 100 / (time->end * time->end) : 0; // So that a free body has a factor too.
    }

    /// From reduced solves on the whole mesh, which is what the cubature has to reproduce.
    void add_run(const Vector& values) {
        try {
            for (const Motion& pose : poses(whole_, values)) {
                add_pose(pose.now);
            }
        } catch (const RunError&) {
            ++failures_;
        }
    }

    [[nodiscard]] Index rows() const { return std::ssize(targets_) * whole_.size(); }

    Cubature fit(double tolerance) && {
        if (targets_.empty()) {
            throw RunError(failures_ > 0 ? "no reduced solve converged" : "no load in the range deforms the body");
        }
        Matrix a(rows(), std::ssize(candidates_.items));
        Vector b(rows());
        for (Index k = 0; k < std::ssize(targets_); ++k) {
            a.middleRows(k * whole_.size(), whole_.size()) = std::exchange(forces_[k], Matrix());
            b.segment(k * whole_.size(), whole_.size()) = targets_[k];
        }
        // A spring is always kept, as it is.
        const auto is_lone = [&](Index k) { return problem_.terms[candidates_.items[k].terms].items() == 1; };
        for (Index k = 0; k < a.cols(); ++k) {
            if (is_lone(k)) {
                b -= a.col(k);
                a.col(k).setZero();
            }
        }
        const Vector factors =
            sparse_nonnegative_fit(std::move(a), b, tolerance * std::sqrt(std::ssize(targets_)), rows() / 2);
        Cubature cubature;
        for (Index k = 0; k < factors.size(); ++k) {
            if (factors[k] > 0 || is_lone(k)) {
                cubature.items.push_back(
                    {candidates_.items[k].terms, candidates_.items[k].number, is_lone(k) ? 1 : factors[k]});
            }
        }
        return cubature;
    }

private:
    /// Equilibria alone leave the stiffness across them unknown, so each is also pushed a little off.
    void add_pose(const Setting& pose) {
        if (!whole_.factorise(pose, shift_)) {
            return;
        }
        const Matrix lower = whole_.factor();
        const Setting released{pose.x, problem_.unloaded};
        Vector gradient;
        whole_.energy(released, gradient);
        const double scale = std::min(forward_solve(lower, gradient).norm(), inner(lower, pose.x).norm());
        if (scale > 1e-9 * problem_.length_of(std::sqrt(problem_.rate_squared))) {
            const Vector push =
                backward_solve(lower, 0.1 * scale * noise(whole_.size(), 1, targets_.size()).normalized());
            add_forces(pose, scale * lower);
            add_forces({pose.x + push, pose.a}, scale * lower);
        }
    }

    void add_forces(const Setting& pose, const Matrix& measure) {
        Vector gradient;
        if (!std::isfinite(whole_.energy(pose, gradient))) {
            return;
        }
        Vector state(rows_.cols() + pose.a.size());
        state << inner(rows_, pose.x) + times(patchwork_.pins, pose.a), pose.a;
        Vector nodal(state.size());
        patchwork_.assembly->gradient(span_of(state), {}, span_of(nodal));
        Matrix forces(whole_.size(), std::ssize(candidates_.items));
        for (Index k = 0, first = 0; k < forces.cols(); ++k) {
            const Index width = Index{problem_.terms[candidates_.items[k].terms].width} * problem_.dimensions();
            forces.col(k) = times(rows_.middleCols(first, width), nodal.segment(first, width));
            first += width;
        }
        forces_.push_back(forward_solve(measure, std::move(forces)));
        targets_.emplace_back(forward_solve(measure, gradient + times(loads_, pose.a)));
    }

    const Problem& problem_;
    ReducedSystem whole_;
    Cubature candidates_;
    Patchwork patchwork_;
    Matrix rows_; ///< The basis at the patchwork's unknowns, transposed.
    Matrix loads_;
    double shift_;
    int failures_ = 0;
    std::vector<Matrix> forces_;
    std::vector<Vector> targets_;
};

} // namespace

std::optional<Cubature> fit_cubature(const Problem& problem, const Matrix& basis, double tolerance,
                                     const std::function<void()>& between) {
    const Range range(problem);
    const auto static_runs = static_cast<int>(std::clamp<Index>(1200 / basis.cols(), 16, 48));
    const Matrix shares = range.spread(problem.definition.time ? std::max(static_runs / 12, 3) : static_runs);
    Equations equations(problem, basis);
    for (Index k = 0; k < shares.cols(); ++k) {
        between();
        equations.add_run(range.at(shares.col(k)));
    }
    Cubature cubature = std::move(equations).fit(tolerance);
    return 2 * std::ssize(cubature.items) < problem.mesh.elements() ? std::optional(std::move(cubature)) : std::nullopt;
}

} // namespace krene::reduced
