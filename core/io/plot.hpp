#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace krene::io {

/// Curves over shared axes. Points that an axis cannot show, such as NaN, are left out.
struct Plot {
    struct Axis {
        std::string label;
        bool logarithmic = false;
        bool includes_zero = false;
    };

    struct Point {
        double x = 0;
        double y = 0;
        double below = 0; ///< How far an error bar reaches.
        double above = 0;
    };

    enum class Style : std::uint8_t {
        line,
        marked, ///< With a dot and an error bar at each point.
        guide   ///< Dashed and grey, such as an ideal.
    };

    struct Curve {
        std::string name;
        std::vector<Point> points{};
        Style style = Style::line;
    };

    std::string title;
    Axis x;
    Axis y;
    std::vector<Curve> curves{};
};

std::string to_svg(const Plot& plot);

} // namespace krene::io
