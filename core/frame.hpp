#pragma once

#include <cstdint>
#include <optional>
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

/// Lines or triangles between a frame's points.
struct FrameCells {
    enum class Kind : std::uint8_t { line = 2, triangle = 3 }; ///< By its number of corners.

    Kind kind = Kind::line;
    std::vector<std::int32_t> corners; ///< Indices of points, one cell after another.
};

/// The particles at one time, on the host and in the scene's coordinates. Vectors have three components.
struct Frame {
    double time = 0;
    FrameField points;
    std::vector<FrameField> fields;
    std::optional<FrameCells> cells{}; ///< Without them, each point is a vertex.
};

} // namespace krene
