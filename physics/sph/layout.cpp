#include <krene/physics/sph/layout.hpp>

#include <krene/physics/particles/space.hpp>

#include <algorithm>
#include <cmath>

namespace krene::sph {

/// An obstacle claims the points just outside it too, so that no fluid starts on its collision surface.
Layout::Layout(const Definition& definition)
    : Filling(definition, solids_of<double, 3>(definition.obstacles, definition.domain, Side::host),
              definition.sph.spacing, 0.01 * definition.sph.spacing),
      definition_(definition),
      // Enough for full support of a particle that has come within a quarter of a spacing of the surface.
      layers_(static_cast<int>(std::ceil(definition.sph.support.value() - 0.75))) {}

/// Negative where a solid needs wall particles.
double Layout::outside_shell(double distance) const {
    return std::max(distance, -(layers_ + 0.25) * definition_.sph.spacing - distance);
}

bool Layout::for_each_body_cell(std::size_t body, const std::function<bool(const Point&)>& visit) const {
    const Solid<double, 3>& solid = rigids()[body].solid;
    const double spacing = definition_.sph.spacing;
    Point half{};
    for (int a = 0; a < definition_.dimensions; ++a) {
        half[a] = std::max(solid.half_size[a], spacing / 2);
    }
    const Lattice own = Lattice::fitting(definition_.dimensions, 2 * half, spacing);
    Lattice::Range range = own.all();
    for (int a = 0; rigids()[body].body.hollow && a < definition_.dimensions; ++a) {
        range.first[a] -= layers_;
        range.last[a] += layers_;
    }
    const Point corner = solid.center - half;
    const auto outside = [&](const Point& point) {
        return outside_shell(gentled(solid, solid.proximity(corner + point).distance));
    };
    return definition_.walls.kind == WallKind::collision ||
           own.for_each_inside(range, 0, outside, [&](const Cell& cell) { return visit(corner + own.point(cell)); });
}

void Layout::for_each_body_wall(std::size_t body, const std::function<void(const WallPoint&)>& visit) const {
    for_each_body_cell(body, [&](const Point& point) {
        visit({point, {}, definition_.walls.slip});
        return true;
    });
}

Lattice::Range Layout::with_outer_walls() const {
    Lattice::Range range = lattice().all();
    for (int a = 0; a < definition_.dimensions; ++a) {
        if (!definition_.domain.periodic[a]) {
            range.first[a] -= layers_;
            range.last[a] += layers_;
        }
    }
    return range;
}

void Layout::for_each_wall_cell(const Visit& visit, const Distance& beyond) const {
    if (definition_.walls.kind == WallKind::collision) {
        return;
    }
    Lattice::Range rest = with_outer_walls();
    for (int a = 0; a < definition_.dimensions; ++a) {
        Lattice::Range below = rest;
        Lattice::Range above = rest;
        rest.first[a] = below.last[a] = 0;
        rest.last[a] = above.first[a] = lattice().cells[a];
        if (!lattice().for_each_inside(below, 0, beyond, visit) ||
            !lattice().for_each_inside(above, 0, beyond, visit)) {
            return;
        }
    }
    lattice().for_each_inside(
        lattice().all(), 0,
        [&](const Point& point) { return std::max(outside_shell(from_obstacles(point)), beyond(point)); }, visit);
}

std::int64_t Layout::count_walls(std::int64_t most) const {
    std::int64_t count = 0;
    const auto add = [&](const auto& /*place*/) { return ++count <= most; };
    for_each_wall_cell(add);
    for (std::size_t body = 0; body < rigids().size(); ++body) {
        for_each_body_cell(body, add);
    }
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
    return definition_.walls.kind == WallKind::collision ? 0 : volume(with_outer_walls()) - volume(lattice().all());
}

bool Layout::obstacle_holds_a_point(std::size_t obstacle) const {
    return is_anywhere([&](const Point& point) { return distance(obstacles()[obstacle], point); });
}

bool Layout::has_air() const {
    return !definition_.sinks.empty() || is_anywhere([&](const Point& point) {
        return -std::min(from_fluids(definition_.fluids.size(), point), from_solids(point));
    });
}

Layout::Column Layout::column_through(const Cell& cell) const {
    const auto in_domain = [&](const Cell& at) {
        return at[vertical()] >= 0 && at[vertical()] < lattice().cells[vertical()];
    };
    // The first cell outside the fluid. Each stride is as long as the distance to the surface allows.
    const auto exit = [&](int direction) {
        Cell at = cell;
        double depth = 0;
        while (in_domain(at) && (depth = -from_fluids(definition_.fluids.size(), lattice().point(at))) >= 0) {
            at[vertical()] +=
                direction * std::max<std::int64_t>(std::llround(depth / lattice().pitch[vertical()] - 1), 1);
        }
        return at;
    };
    const Cell below = exit(-1);
    const Cell above = exit(1);
    const auto is_solid = [&](const Cell& at) { return !in_domain(at) || from_solids(lattice().point(at)) <= 0; };
    const bool upright = definition_.gravity[vertical()] < 0;
    Column column{below, above[vertical()] - 1, is_solid(upright ? below : above), !is_solid(upright ? above : below)};
    ++column.bottom[vertical()];
    return column;
}

void Layout::for_each_fluid(const std::function<void(const FluidPoint&)>& visit) const {
    const double gravity = definition_.domain.periodic[vertical()] ? 0 : definition_.gravity[vertical()];
    Column column;
    for (std::size_t fluid = 0; fluid < definition_.fluids.size(); ++fluid) {
        for_each_fluid_cell(fluid, [&](const Cell& cell) {
            FluidPoint point{fluid, lattice().point(cell), vec<double, 3>(definition_.fluids[fluid].velocity)};
            const std::int64_t level = cell[vertical()];
            Cell foot = cell;
            foot[vertical()] = column.bottom[vertical()];
            if (gravity != 0 && (foot != column.bottom || level < foot[vertical()] || level > column.top)) {
                column = column_through(cell);
            }
            if (column.supported) {
                point.layer = gravity < 0 ? column.top - level : level - column.bottom[vertical()];
                point.under_air = column.open;
            }
            visit(point);
            return true;
        });
    }
}

Layout::WallPoint Layout::wall_point(const Cell& cell) const {
    const Point position = lattice().point(cell);
    // A corner belongs to the wall that it lies deepest behind, or to the later axis.
    std::int64_t deepest = 0;
    const Surface* surface = nullptr;
    for (int a = 0; a < definition_.dimensions; ++a) {
        const std::int64_t depth = std::max(-cell[a], cell[a] + 1 - lattice().cells[a]);
        if (depth > 0 && depth >= deepest) {
            deepest = depth;
            surface = &definition_.walls.sides[2 * a + (cell[a] < 0 ? 0 : 1)];
        }
    }
    Point normal{};
    if (surface == nullptr) {
        const auto nearest =
            std::min_element(obstacles().begin(), obstacles().end(), [&](const auto& a, const auto& b) {
                return distance(a, position) < distance(b, position);
            });
        surface = &definition_.obstacles[nearest - obstacles().begin()].surface;
        normal = nearest->proximity(position, periodicity_of<double, 3>(definition_.domain)).normal;
    }
    const Point velocity = vec<double, 3>(surface->velocity);
    return {position, velocity - dot(velocity, normal) * normal, surface->slip.value_or(definition_.walls.slip)};
}

void Layout::for_each_wall(const std::function<void(const WallPoint&)>& visit, const Distance& beyond) const {
    const auto visit_cell = [&](const Cell& cell) {
        visit(wall_point(cell));
        return true;
    };
    for_each_wall_cell(visit_cell, beyond);
}

} // namespace krene::sph
