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

/// Cells between a frame's points.
struct FrameCells {
    /// By its number of points.
    enum class Kind : std::uint8_t {
        line = 2,
        triangle = 3,
        tetrahedron = 4,
        quadratic_triangle = 6,
        quadratic_tetrahedron = 10
    };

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
