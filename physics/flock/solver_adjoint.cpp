// Apart from the rest of the solver, since it takes longer to compile than all of that.

#include <krene/autodiff/adjoint.hpp>
#include <krene/physics/flock/solver.hpp>

namespace krene::flock {

template <class Real, int D>
std::vector<Weights<Real, D>> Solver<Real, D>::reverse(Slots slots, Adjoint<Real>& adjoint) {
    if (nearest_) {
        lists_.transpose();
    }
    with_passes(slots, [&](const auto&... passes) { adjoint(passes...); });
    return by_weights_.collect();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a number.
#define KRENE_INSTANTIATE(Real, D)                                                                                     \
    template std::vector<Weights<Real, D>> Solver<Real, D>::reverse(Slots, Adjoint<Real>&);
// NOLINTEND(bugprone-macro-parentheses)
KRENE_FOR_EACH_SPACE(KRENE_INSTANTIATE)

} // namespace krene::flock
