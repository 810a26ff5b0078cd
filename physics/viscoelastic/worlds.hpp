#pragma once

#include <krene/core/clocked_batch.hpp>
#include <krene/physics/viscoelastic/viscoelastic.hpp>

namespace krene::viscoelastic {

/// The host's side of the fluid: each world's coefficients, around the solver and its probes. `batch` is the number of
/// worlds, if the run is to give the same bits in any batch.
std::unique_ptr<ClockedBatch> make_worlds(const Plan& plan, std::optional<int> batch);

} // namespace krene::viscoelastic
