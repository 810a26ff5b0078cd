#pragma once

#include <krene/autodiff/training/trace.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace krene {

enum class Reduction : std::uint8_t { min, max, mean, final };

/// One number per time, reduced over time.
///
/// Alone, the number is the column, or the length of the vector of several. Against a goal or measurements, it is
/// the square of the error, averaged over the columns.
struct ObjectiveTerm {
    struct Measurement {
        double time = 0;
        std::vector<double> values; ///< One per column. NaN where there is none, but not all.
    };

    std::string name;
    std::vector<std::string> columns;
    double weight = 1;
    Reduction reduction = Reduction::mean;
    std::vector<double> goal{}; ///< One per column, or empty.

    /// In order of time. If there are any, the run is interpolated to their times, which count alike in a mean.
    /// Otherwise a mean is the trapezoidal average over the steps.
    std::vector<Measurement> measurements{};
};

using Objective = std::vector<ObjectiveTerm>;

struct Score {
    double loss = 0;           ///< The weighted sum of the terms.
    std::vector<double> terms; ///< Without their weights.
};

/// Also adds the loss's derivative to `by_trace`, if that is not null. Times count as constants, and where the last
/// time repeats, the world had finished. Of equal extremes, the first takes the derivative.
Score score_of(const Objective& objective, const ObservedColumns& columns, const Trace& trace,
               Trace* by_trace = nullptr);

} // namespace krene
