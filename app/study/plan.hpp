#pragma once

#include <krene/app/commands.hpp>
#include <krene/app/simulation.hpp>
#include <krene/app/study/study.hpp>

namespace krene::app::study {

/// A study whose jobs all wait, and the scenes that they will run.
struct Plan {
    Study study;
    Simulation simulation;
    std::map<std::int64_t, std::string> scenes; ///< By size, with every default filled in.
};

/// Accepts the scene at every size and in every variant, or throws InputError.
Plan plan_study(Options options);

} // namespace krene::app::study
