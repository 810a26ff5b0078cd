// Apart from the rest of the solver, since it takes longer to compile than all of that.

#include <krene/autodiff/adjoint.hpp>
#include <krene/autodiff/bond_adjoint.hpp>
#include <krene/physics/viscoelastic/solver.hpp>

namespace krene::viscoelastic {

template <class Real, int D>
std::vector<Constants<double, D>> Solver<Real, D>::reverse(Slots slots, Adjoint<Real>& adjoint) {
    with_passes(slots, [&](const auto& move, const auto& density, const Springs& springs, const auto& relax) {
        adjoint(relax);
        if (bonds_) {
            rewire(slots, Untouched{}); // Nothing will read the next state's springs again.
            reverse_bonds(springs, bonds_->shadow());
            bonds_->reverse_rewiring(slots, reordering_, spring_.radius);
        }
        adjoint(move, density);
    });
    const Grip<double, D> at_bodies = tank_.reverse();
    const auto by_strides = by_strides_.collect();
    std::vector<Constants<double, D>> gains;
    for (const Constants<Real, D>& gain : by_constants_.collect()) {
        const Grip<Real, D>& grip = by_strides[gains.size()].grip;
        Coefficients<double>& material = gains.emplace_back(convert<double>(gain)).material;
        material.friction = grip.friction + at_bodies.friction;
        material.stickiness = grip.stickiness + at_bodies.stickiness;
    }
    return gains;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a number.
#define KRENE_INSTANTIATE(Real, D)                                                                                     \
    template std::vector<Constants<double, D>> Solver<Real, D>::reverse(Slots, Adjoint<Real>&);
// NOLINTEND(bugprone-macro-parentheses)
KRENE_FOR_EACH_SPACE(KRENE_INSTANTIATE)

} // namespace krene::viscoelastic
