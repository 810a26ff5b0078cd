#include <krene/core/geometry/lattice.hpp>

#include <algorithm>
#include <cmath>

namespace krene {

Lattice Lattice::fitting(int dimensions, const Point& size, double spacing) {
    Lattice lattice;
    lattice.dimensions = dimensions;
    for (int a = 0; a < dimensions; ++a) {
        // The nudge settles a size of a whole number and a half the same way wherever the scene lies.
        lattice.cells[a] = std::max<std::int64_t>(std::llround(size[a] / spacing + 1e-4), 1);
        lattice.pitch[a] = size[a] / static_cast<double>(lattice.cells[a]);
    }
    return lattice;
}

Lattice::Point Lattice::point(const Cell& cell) const {
    Point center;
    for (int a = 0; a < 3; ++a) {
        center[a] = (static_cast<double>(cell[a]) + 0.5) * pitch[a];
    }
    return center;
}

double Lattice::cell_volume() const {
    return pitch[0] * pitch[1] * (dimensions == 3 ? pitch[2] : 1);
}

void Lattice::for_each_offset(double radius, const std::function<void(const Point&)>& visit) const {
    const auto reach = [&](int a) { return a < dimensions ? static_cast<int>(radius / pitch[a]) : 0; };
    for (int z = -reach(2); z <= reach(2); ++z) {
        for (int y = -reach(1); y <= reach(1); ++y) {
            for (int x = -reach(0); x <= reach(0); ++x) {
                visit({x * pitch[0], y * pitch[1], z * pitch[2]});
            }
        }
    }
}

bool Lattice::for_each_inside(const Range& range, int inner, const std::function<double(const Point&)>& distance,
                              const std::function<bool(const Cell&)>& visit) const {
    const auto length = [&](int a) { return range.last[a] - range.first[a]; };
    if (std::min({length(0), length(1), length(2)}) <= 0) {
        return true;
    }
    const Point low = point(range.first);
    const Point half = 0.5 * (point({range.last[0] - 1, range.last[1] - 1, range.last[2] - 1}) - low);
    const double radius = std::sqrt(norm_squared(half));
    const double at_center = distance(low + half);
    if (!(at_center <= radius)) {
        return true;
    }
    if (at_center <= -radius) {
        const int middle = (inner + 1) % 3;
        const int outer = (inner + 2) % 3;
        Cell cell{};
        for (cell[outer] = range.first[outer]; cell[outer] < range.last[outer]; ++cell[outer]) {
            for (cell[middle] = range.first[middle]; cell[middle] < range.last[middle]; ++cell[middle]) {
                for (cell[inner] = range.first[inner]; cell[inner] < range.last[inner]; ++cell[inner]) {
                    if (!visit(cell)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }
    const int longest = std::max({0, 1, 2}, [&](int a, int b) { return length(a) < length(b); });
    Range lower = range;
    Range upper = range;
    lower.last[longest] = upper.first[longest] = range.first[longest] + length(longest) / 2;
    return for_each_inside(lower, inner, distance, visit) && for_each_inside(upper, inner, distance, visit);
}

} // namespace krene
