#pragma once

#include <krene/physics/sph/kernel.hpp>
#include <krene/physics/sph/layout.hpp>

namespace krene::sph {

/// The kernel's radius in spacings at which a square or cubic lattice under pressure is stable against shear, or
/// least unstable. At other radii still water slowly rearranges itself. In 2D, Wendland's first such radius leaves the
/// lattice so stiff that gentle waves run 7% fast, so it takes the second.
inline double default_support(KernelKind kernel, int dimensions) {
    if (kernel == KernelKind::cubic) {
        return dimensions == 2 ? 2.4 : 2.6;
    }
    return kernel != KernelKind::wendland ? 2 : dimensions == 2 ? 4 : 2.8;
}

/// The greatest speed that the scene's falls, jets, actuators, sliding surfaces and body forces can be expected to
/// cause.
double expected_speed(const Definition& definition, const Layout& layout);

double particle_mass(const Definition& definition, const Lattice& lattice);

/// Sets every optional value that is still unset, except the time step.
void fill_defaults(Definition& definition, const Layout& layout);

/// The scene's kernel, scaled to be exact for constants and linear fields: on the starting lattice, or as an
/// integral if the scene sets the mass.
Kernel<double> normalised_kernel(const Definition& definition, const Lattice& lattice);

/// The longest stable step, given the fastest and the most accelerated particle.
class StepLimit {
public:
    /// The definition has its defaults filled in.
    StepLimit(const Definition& definition, const Layout& layout);

    [[nodiscard]] double operator()(double speed, double acceleration) const;

private:
    double cfl_;
    double smoothing_length_;
    double sound_speed_;
    double diffusive_rate_;
};

} // namespace krene::sph
