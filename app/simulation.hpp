#pragma once

#include <krene/app/schedule.hpp>
#include <krene/core/model.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace krene::app {

/// An accepted scene, of whichever model: what commands need to describe it and to run it.
struct Simulation {
    struct Count {
        std::string name; ///< A key of summary.json, such as "fluid_particles".
        std::int64_t value = 0;
    };

    struct Quantity {
        std::string name;
        double value = 0;
        std::string unit;
    };

    std::string title;
    std::string scene; ///< As TOML, with every default filled in.
    Schedule schedule;
    std::vector<Count> counts;
    std::vector<Quantity> derived;
    double time_step = 0; ///< As expected, if it adapts.
    std::int64_t memory_bytes = 0;
    std::int64_t frame_file_bytes = 0;
    std::int64_t probe_columns = 0;
    std::function<std::unique_ptr<Model>()> make_model;
};

} // namespace krene::app
