#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace krene {

/// One value per particle, with its components side by side.
struct FrameField {
    std::string name;
    int components = 1;
    std::variant<std::vector<float>, std::vector<double>, std::vector<std::int64_t>> values;
};

/// The particles at one time, on the host and in the scene's coordinates. Vectors have three components.
struct Frame {
    double time = 0;
    FrameField points;
    std::vector<FrameField> fields;
};

} // namespace krene
