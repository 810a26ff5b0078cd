#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/model.hpp>
#include <krene/physics/elastic/system.hpp>

namespace krene::elastic {

/// Checks and discretises a definition, and fills in its time step. Throws InputError with the key at fault.
std::shared_ptr<const Problem> make_problem(const Definition& definition);

/// The body at time zero, or for a problem without time in equilibrium, under `values`. It is solved in `system`, or
/// else in full. Through time, each actuation is a control, which adds to its value in units of half its range. Throws
/// InputError as `require_held` does, and RunError if there is no convergence.
std::unique_ptr<Model> make_model(const std::shared_ptr<const Problem>& problem, const Vector& values,
                                  std::shared_ptr<System> system = {});

/// `worlds` copies, to differentiate. The parameters are the problem's names.
std::unique_ptr<Batch> make_batch(const std::shared_ptr<const Problem>& problem, int worlds);

/// The deformed mesh, with `displacement`, `stress` and `von_mises`.
void fill_frame(Frame& frame, const FullSystem& system, const Setting& at);

} // namespace krene::elastic
