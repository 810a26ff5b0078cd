#pragma once

#include <krene/physics/sph/kernel.hpp>
#include <krene/physics/sph/layout.hpp>

namespace krene::sph {

/// The kernel's radius in spacings, unless the scene sets it.
double default_support(const Definition& definition);

/// The greatest speed that the scene's falls, jets, sliding surfaces and body forces can be expected to cause.
double expected_speed(const Definition& definition, const Layout& layout);

/// Sets every optional value that is still unset, except the time step.
void fill_defaults(Definition& definition, const Layout& layout);

/// The scene's kernel, scaled so that on the starting lattice it is exact for constants and linear fields.
Kernel<double> normalised_kernel(const Definition& definition, const Lattice& lattice);

/// The longest stable step, given the fastest and the most accelerated particle.
class StepLimit {
public:
    /// The definition has its defaults filled in.
    StepLimit(const Definition& definition, const Lattice& lattice);

    [[nodiscard]] double operator()(double speed, double acceleration) const;

private:
    double cfl_;
    double smoothing_length_;
    double sound_speed_;
    double diffusive_rate_;
};

} // namespace krene::sph
