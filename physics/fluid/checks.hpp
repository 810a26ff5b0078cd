#pragma once

#include <krene/physics/fluid/filling.hpp>
#include <krene/physics/particles/checker.hpp>

namespace krene {

/// Checks the values that both fluids have, and samples their meshes. It follows the checker's `check_domain`.
void check_fluid_stage(const Checker& checker, FluidStage& stage, double spacing);

/// How many particles a fluid starts with, and has room for.
struct Population {
    std::int64_t at_start = 0;
    std::int64_t limit = 0;
};

/// Also checks their placing, and sets the stage's particle limit if it has taps. Throws InputError if they do not fit
/// in memory beside `other_bytes`.
Population count_particles(FluidStage& stage, const Filling& filling, const std::string& spacing_key, double end,
                           double bytes_each, double other_bytes);

} // namespace krene
