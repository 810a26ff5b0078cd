#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/model.hpp>
#include <krene/physics/viscoelastic/definition.hpp>

#include <memory>

namespace krene::viscoelastic {

/// What a definition will cost, and the values that were derived for it.
struct Plan {
    Definition definition;            ///< With every default filled in.
    std::int64_t fluid_particles = 0; ///< At the start.
    std::int64_t particle_limit = 0;
    std::int64_t memory_bytes = 0; ///< At the peak, with one frame of output.
    std::int64_t frame_bytes = 0;  ///< Of one Frame's arrays.
    std::int64_t state_bytes = 0;  ///< About those of a restart.
    double stable_step = 0;        ///< The longest that the coefficients allow.
};

/// Checks every value, and that the particles fit in memory. Throws InputError with the key at fault.
Plan plan(const Definition& definition);

/// The model at time zero. Refuses what `plan` refuses. Kokkos must outlive it.
std::unique_ptr<Model> make_model(const Definition& definition);

/// `worlds` copies of the problem, to differentiate. The parameters are viscoelastic.NAME for each coefficient,
/// target.center if there is a target, and those of Tank. The step stays that of the definition, and springs exist only
/// if its spring stiffness is positive.
std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds);

} // namespace krene::viscoelastic
