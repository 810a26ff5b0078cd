#pragma once

#include <krene/app/study/study.hpp>
#include <krene/core/io/plot.hpp>

namespace krene::app::study {

/// One for each precision.
std::vector<io::Plot> size_plots(std::span<const Study> studies);

/// Strong and weak, if any study has them.
std::vector<io::Plot> scaling_plots(std::span<const Study> studies);

/// One for each machine and precision, at its largest size and with its first structure.
std::vector<io::Plot> roofline_plots(std::span<const Study> studies);

} // namespace krene::app::study
