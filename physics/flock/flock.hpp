#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/model.hpp>
#include <krene/physics/flock/definition.hpp>

#include <memory>

namespace krene::flock {

/// What a definition will cost, and the values that were derived for it.
struct Plan {
    Definition definition;         ///< With every default filled in.
    std::int64_t memory_bytes = 0; ///< At the peak, with one frame of output.
    std::int64_t frame_bytes = 0;  ///< Of one Frame's arrays.
    std::int64_t state_bytes = 0;  ///< About those of a restart.
};

/// Checks every value, and that the boids fit in memory. Throws InputError with the key at fault.
Plan plan(const Definition& definition);

/// A boid as a host program sees it, in the scene's coordinates.
struct BoidState {
    Triple position{};
    Triple velocity{};
};

/// A running flock. Boids have the ids from 0, and predators those after them. Both calls throw InputError, and
/// change nothing, if an id does not exist.
class Flock : public Model {
public:
    [[nodiscard]] virtual std::vector<BoidState> read(std::span<const std::int64_t> ids) = 0;

    /// Positions wrap around periodic axes. Also refuses an id given twice, a value that is not finite, and a place
    /// beyond a wall or in an obstacle. The next step moves a boid by this velocity, and then limits it.
    virtual void write(std::span<const std::int64_t> ids, std::span<const BoidState> boids) = 0;
};

/// The flock at time zero. Refuses what `plan` refuses. Kokkos must outlive it.
std::unique_ptr<Flock> make_model(const Definition& definition);

/// `worlds` copies of the flock, to differentiate. The parameters are flock.NAME for each of `weight_names`, and
/// target.center if there is a target.
std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds);

} // namespace krene::flock
