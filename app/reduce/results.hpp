#pragma once

// What `krene reduce` leaves in its folder.

#include <krene/app/view/backdrop.hpp>
#include <krene/core/io/output_folder.hpp>
#include <krene/reduced/reduction.hpp>

namespace krene::app {

inline constexpr const char* reduced_model_name = "model.h5";

std::vector<std::string> reduction_files();

/// modes.pvd, with a frame for each column of the basis.
void write_modes(const reduced::Reduction& reduction, io::OutputFolder& folder);

/// The errors as tables and plots, and the poses behind them.
void write_trials(const reduced::Trials& trials, const elastic::FullSystem& full, io::OutputFolder& folder);

/// So that it moves the body by a twentieth of its size.
reduced::Setting enlarged_mode(const reduced::Model& model, const elastic::Problem& problem, int number);

/// For ParaView: the reduced and the full solutions side by side, or else the modes.
void write_script(const Backdrop& backdrop, bool is_tested, io::OutputFolder& folder);

} // namespace krene::app
