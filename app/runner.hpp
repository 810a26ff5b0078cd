#pragma once

#include <krene/app/progress.hpp>
#include <krene/app/restarter.hpp>
#include <krene/app/summary.hpp>
#include <krene/core/io/output_folder.hpp>

#include <atomic>
#include <string>
#include <vector>

namespace krene::app {

/// The names that `run` writes besides the common ones, as OutputFolder wants them.
std::vector<std::string> run_files(const Simulation& simulation);

/// Simulates to the end, to a failure, or to the step after which `stop` is true, and leaves readable results in
/// each case. The folder's earlier results go only once the model stands: until then a failure is thrown.
/// All the simulation's ranks call it, and stop if any is asked to.
Summary run(const Simulation& simulation, io::OutputFolder& folder, Restarter& restarter, Progress& progress,
            const std::atomic<bool>& stop);

} // namespace krene::app
