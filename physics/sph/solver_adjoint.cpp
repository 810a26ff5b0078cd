// Apart from the rest of the solver, since it takes longer to compile than all of that.

#include <krene/autodiff/adjoint.hpp>
#include <krene/physics/sph/solver.hpp>

namespace krene::sph {

template <class Real, int D>
void Solver<Real, D>::reverse(Slots slots, Adjoint<Real>& adjoint) {
    with_passes(slots, [&](const auto&... passes) { adjoint(passes...); });
}

template void Solver<float, 2>::reverse(Slots, Adjoint<float>&);
template void Solver<float, 3>::reverse(Slots, Adjoint<float>&);
template void Solver<double, 2>::reverse(Slots, Adjoint<double>&);
template void Solver<double, 3>::reverse(Slots, Adjoint<double>&);

} // namespace krene::sph
