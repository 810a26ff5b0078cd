#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/model.hpp>
#include <krene/physics/sph/definition.hpp>

#include <cstdint>
#include <memory>

namespace krene::sph {

/// What a definition will cost, and the values that were derived for it.
struct Plan {
    Definition definition;            ///< With every default filled in. `time.step` stays unset if steps are adaptive.
    std::int64_t fluid_particles = 0; ///< At the start.
    std::int64_t particle_limit = 0;
    std::int64_t wall_particles = 0;
    std::int64_t memory_bytes = 0; ///< At the peak, with one frame of output.
    std::int64_t frame_bytes = 0;  ///< Of one Frame's arrays.
    std::int64_t state_bytes = 0;  ///< About those of a restart.
    double time_step = 0;          ///< The fixed step, or the adaptive one at the expected speed.
};

/// Checks every value, and that the particles fit in memory. Throws InputError with the key at fault.
Plan plan(const Definition& definition);

/// The model at time zero. Refuses what `plan` refuses. Kokkos must outlive it.
std::unique_ptr<Model> make_model(const Definition& definition);

/// As above, but with the fluid of `start` in place of the lattice. It needs `velocity` and `density` fields, and
/// ids follow its order. The definition's fluids still set the defaults.
std::unique_ptr<Model> make_model(const Definition& definition, const Frame& start);

/// `worlds` copies of the problem, to differentiate. There are `dimensions` controls per actuator. The parameters are
/// sph.viscosity, sph.sound_speed, actuator[k].control, target.center if there is a target, and those of Tank. The
/// defaults and the starting pressure stay those of the definition, whatever the parameters are set to.
std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds);

} // namespace krene::sph
