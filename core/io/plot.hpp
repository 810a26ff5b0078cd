#pragma once

#include <string>
#include <vector>

namespace krene::io {

/// Curves over shared axes. Points that an axis cannot show, such as NaN, are left out.
struct Plot {
    struct Axis {
        std::string label;
        bool logarithmic = false;
    };

    struct Point {
        double x = 0;
        double y = 0;
    };

    struct Curve {
        std::string name;
        std::vector<Point> points{};
    };

    std::string title;
    Axis x;
    Axis y;
    std::vector<Curve> curves{};
};

std::string to_svg(const Plot& plot);

} // namespace krene::io
