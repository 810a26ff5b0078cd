#include <krene/physics/sph/layout.hpp>

#include <krene/physics/particles/space.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace krene::sph {

int vertical_axis(const Definition& definition) {
    int vertical = definition.dimensions - 1;
    for (int a = vertical - 1; a >= 0; --a) {
        if (std::abs(definition.gravity[a]) > std::abs(definition.gravity[vertical])) {
            vertical = a;
        }
    }
    return vertical;
}

Layout::Layout(const Definition& definition)
    : definition_(definition), size_(vec<double, 3>(definition.domain.max) - vec<double, 3>(definition.domain.min)),
      lattice_(Lattice::fitting(definition.dimensions, size_, definition.sph.spacing)),
      vertical_(vertical_axis(definition)),
      // Enough for full support of a particle that has come within a quarter of a spacing of the surface.
      layers_(static_cast<int>(std::ceil(definition.sph.support.value() - 0.75))) {
    periodicity_ = periodicity_of<double, 3>(definition.domain);
    fluids_ = solids_of<double, 3>(definition.fluids, definition.domain, Side::host);
    obstacles_ = solids_of<double, 3>(definition.obstacles, definition.domain, Side::host);
}

/// Points are nudged along the diagonal, so that one on a face falls to the same side wherever the scene lies, and
/// a box of n spacings holds n points however it is placed.
double Layout::distance(const Solid<double, 3>& solid, const Point& point) const {
    return solid.proximity(point + 1e-4 * lattice_.pitch, periodicity_).distance;
}

double Layout::distance(const Solids& solids, std::size_t count, const Point& point) const {
    double least = std::numeric_limits<double>::max();
    for (std::size_t k = 0; k < count; ++k) {
        least = std::min(least, distance(solids[k], point));
    }
    return least;
}

/// An obstacle claims the points just outside it too, so that no fluid starts on its collision surface.
double Layout::from_obstacles(const Point& point) const {
    return distance(obstacles_, obstacles_.size(), point) - 0.01 * definition_.sph.spacing;
}

bool Layout::is_anywhere(const std::function<double(const Point&)>& outside) const {
    return !lattice_.for_each_inside(lattice_.all(), 0, outside, [](const Cell& /*cell*/) { return false; });
}

bool Layout::for_each_fluid_cell(std::size_t fluid, const Visit& visit) const {
    const auto outside = [&](const Point& point) {
        return std::max({distance(fluids_[fluid], point), -distance(fluids_, fluid, point), -from_obstacles(point)});
    };
    return lattice_.for_each_inside(lattice_.all(), vertical_, outside, visit);
}

Lattice::Range Layout::with_outer_walls() const {
    Lattice::Range range = lattice_.all();
    for (int a = 0; a < definition_.dimensions; ++a) {
        if (!definition_.domain.periodic[a]) {
            range.first[a] -= layers_;
            range.last[a] += layers_;
        }
    }
    return range;
}

void Layout::for_each_wall_cell(const Visit& visit) const {
    if (definition_.walls.kind == WallKind::collision) {
        return;
    }
    const auto everywhere = [](const Point& /*point*/) { return std::numeric_limits<double>::lowest(); };
    Lattice::Range rest = with_outer_walls();
    for (int a = 0; a < definition_.dimensions; ++a) {
        Lattice::Range below = rest;
        Lattice::Range above = rest;
        rest.first[a] = below.last[a] = 0;
        rest.last[a] = above.first[a] = lattice_.cells[a];
        if (!lattice_.for_each_inside(below, 0, everywhere, visit) ||
            !lattice_.for_each_inside(above, 0, everywhere, visit)) {
            return;
        }
    }
    const double depth = (layers_ + 0.25) * definition_.sph.spacing;
    const auto outside_shell = [&](const Point& point) {
        const double outside = from_obstacles(point);
        return std::max(outside, -depth - outside);
    };
    lattice_.for_each_inside(lattice_.all(), 0, outside_shell, visit);
}

std::int64_t Layout::count_fluid(std::size_t fluid, std::int64_t most) const {
    std::int64_t count = 0;
    for_each_fluid_cell(fluid, [&](const Cell& /*cell*/) { return ++count <= most; });
    return count;
}

std::int64_t Layout::count_walls(std::int64_t most) const {
    std::int64_t count = 0;
    for_each_wall_cell([&](const Cell& /*cell*/) { return ++count <= most; });
    return count;
}

double Layout::count_outer_walls() const {
    const auto volume = [](const Lattice::Range& range) {
        double cells = 1;
        for (int a = 0; a < 3; ++a) {
            cells *= static_cast<double>(range.last[a] - range.first[a]);
        }
        return cells;
    };
    return definition_.walls.kind == WallKind::collision ? 0 : volume(with_outer_walls()) - volume(lattice_.all());
}

bool Layout::fluid_holds_a_point(std::size_t fluid) const {
    return is_anywhere([&](const Point& point) { return distance(fluids_[fluid], point); });
}

bool Layout::obstacle_holds_a_point(std::size_t obstacle) const {
    return is_anywhere([&](const Point& point) { return distance(obstacles_[obstacle], point); });
}

bool Layout::has_air() const {
    return is_anywhere(
        [&](const Point& point) { return -std::min(distance(fluids_, fluids_.size(), point), from_obstacles(point)); });
}

Layout::Column Layout::column_through(const Cell& cell) const {
    const auto in_domain = [&](const Cell& at) {
        return at[vertical_] >= 0 && at[vertical_] < lattice_.cells[vertical_];
    };
    // The first cell outside the fluid. Each stride is as long as the distance to the surface allows.
    const auto exit = [&](int direction) {
        Cell at = cell;
        double depth = 0;
        while (in_domain(at) && (depth = -distance(fluids_, fluids_.size(), lattice_.point(at))) >= 0) {
            at[vertical_] += direction * std::max<std::int64_t>(std::llround(depth / lattice_.pitch[vertical_] - 1), 1);
        }
        return at;
    };
    const Cell below = exit(-1);
    const Cell above = exit(1);
    const auto is_solid = [&](const Cell& at) { return !in_domain(at) || from_obstacles(lattice_.point(at)) <= 0; };
    const bool upright = definition_.gravity[vertical_] < 0;
    Column column{below, above[vertical_] - 1, is_solid(upright ? below : above), !is_solid(upright ? above : below)};
    ++column.bottom[vertical_];
    return column;
}

void Layout::for_each_fluid(const std::function<void(const FluidPoint&)>& visit) const {
    const double gravity = definition_.domain.periodic[vertical_] ? 0 : definition_.gravity[vertical_];
    Column column;
    for (std::size_t fluid = 0; fluid < fluids_.size(); ++fluid) {
        for_each_fluid_cell(fluid, [&](const Cell& cell) {
            FluidPoint point{fluid, lattice_.point(cell), vec<double, 3>(definition_.fluids[fluid].velocity)};
            const std::int64_t level = cell[vertical_];
            Cell foot = cell;
            foot[vertical_] = column.bottom[vertical_];
            if (gravity != 0 && (foot != column.bottom || level < foot[vertical_] || level > column.top)) {
                column = column_through(cell);
            }
            if (column.supported) {
                point.layer = gravity < 0 ? column.top - level : level - column.bottom[vertical_];
                point.under_air = column.open;
            }
            visit(point);
            return true;
        });
    }
}

Layout::WallPoint Layout::wall_point(const Cell& cell) const {
    const Point position = lattice_.point(cell);
    // A corner belongs to the wall that it lies deepest behind, or to the later axis.
    std::int64_t deepest = 0;
    const Surface* surface = nullptr;
    for (int a = 0; a < definition_.dimensions; ++a) {
        const std::int64_t depth = std::max(-cell[a], cell[a] + 1 - lattice_.cells[a]);
        if (depth > 0 && depth >= deepest) {
            deepest = depth;
            surface = &definition_.walls.sides[2 * a + (cell[a] < 0 ? 0 : 1)];
        }
    }
    Point normal{};
    if (surface == nullptr) {
        const auto nearest = std::min_element(obstacles_.begin(), obstacles_.end(), [&](const auto& a, const auto& b) {
            return distance(a, position) < distance(b, position);
        });
        surface = &definition_.obstacles[nearest - obstacles_.begin()].surface;
        normal = nearest->proximity(position, periodicity_).normal;
    }
    const Point velocity = vec<double, 3>(surface->velocity);
    return {position, velocity - dot(velocity, normal) * normal, surface->slip.value_or(definition_.walls.slip)};
}

void Layout::for_each_wall(const std::function<void(const WallPoint&)>& visit) const {
    for_each_wall_cell([&](const Cell& cell) {
        visit(wall_point(cell));
        return true;
    });
}

} // namespace krene::sph
