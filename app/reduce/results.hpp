#pragma once

// What `krene reduce` leaves in its folder.

#include <krene/core/io/output_folder.hpp>
#include <krene/reduced/reduction.hpp>

namespace krene::app {

inline constexpr const char* reduced_model_name = "model.h5";

std::vector<std::string> reduction_files();

/// modes.pvd, with a frame for each column of the basis.
void write_modes(const reduced::Reduction& reduction, io::OutputFolder& folder);

/// The errors as tables and plots, and the poses behind them.
void write_trials(const reduced::Trials& trials, const elastic::FullSystem& full, io::OutputFolder& folder);

} // namespace krene::app
