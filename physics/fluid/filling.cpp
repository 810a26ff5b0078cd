#include <krene/physics/fluid/filling.hpp>

#include <krene/physics/fluid/nozzle.hpp>
#include <krene/physics/particles/checker.hpp>
#include <krene/physics/particles/space.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene {

namespace {

using Kind = Solid<double, 3>::Kind;
constexpr double far_away = std::numeric_limits<double>::max();

double box_volume(const Solid<double, 3>& solid, int dimensions) {
    return 4 * solid.half_size[0] * solid.half_size[1] * (dimensions == 3 ? 2 * solid.half_size[2] : 1);
}

} // namespace

double gentled(const Solid<double, 3>& solid, double distance) {
    return solid.kind == Kind::mesh ? distance * std::numbers::inv_sqrt3 : distance;
}

int vertical_axis(const FluidStage& stage) {
    int vertical = stage.dimensions - 1;
    for (int a = vertical - 1; a >= 0; --a) {
        if (std::abs(stage.gravity[a]) > std::abs(stage.gravity[vertical])) {
            vertical = a;
        }
    }
    return vertical;
}

double neighbors_within(double support, int dimensions) {
    return std::numbers::pi * square(support) * (dimensions == 3 ? support * 4 / 3 : 1);
}

Filling::Filling(const FluidStage& stage, Solids obstacles, double spacing, double margin)
    : stage_(stage), spacing_(spacing), margin_(margin), size_(size_of(stage.domain)),
      lattice_(Lattice::fitting(stage.dimensions, size_, spacing)),
      periodicity_(periodicity_of<double, 3>(stage.domain)),
      fluids_(volumes_of<double, 3>(stage.fluids, stage.domain, Side::host)), obstacles_(std::move(obstacles)),
      vertical_(vertical_axis(stage)) {
    for (const Body& body : stage.bodies) {
        rigids_.emplace_back(body, stage.dimensions, stage.domain.min);
    }
}

/// Points are nudged along the diagonal, so that one on a face falls to the same side wherever the scene lies, and
/// a box of n spacings holds n points however it is placed.
double Filling::distance(const Solid<double, 3>& solid, const Point& point) const {
    return gentled(solid, solid.proximity(point + 1e-4 * lattice_.pitch, periodicity_).distance);
}

double Filling::from_fluids(std::size_t count, const Point& point) const {
    double least = far_away;
    for (std::size_t k = 0; k < count; ++k) {
        least = std::min(least, distance(fluids_[k], point));
    }
    return least;
}

double Filling::from_obstacles(const Point& point) const {
    double least = far_away;
    for (const auto& obstacle : obstacles_) {
        least = std::min(least, distance(obstacle, point) - gentled(obstacle, margin_));
    }
    return least;
}

/// A body has a lattice of its own, so the fluid keeps nearly half a spacing from it, as from a wall.
double Filling::from_solids(const Point& point) const {
    double least = from_obstacles(point);
    for (const Rigid& rigid : rigids_) {
        least = std::min(least, gentled(rigid.solid, rigid.distance_at_start(point, periodicity_) -
                                                         std::max(margin_, 0.3 * spacing_)));
    }
    return least;
}

bool Filling::is_anywhere(const std::function<double(const Point&)>& outside) const {
    return !lattice_.for_each_inside(lattice_.all(), 0, outside, [](const Cell& /*cell*/) { return false; });
}

bool Filling::for_each_fluid_cell(std::size_t fluid, const Visit& visit) const {
    const auto outside = [&](const Point& point) {
        return std::max({distance(fluids_[fluid], point), -from_fluids(fluid, point), -from_solids(point)});
    };
    return lattice_.for_each_inside(lattice_.all(), vertical_, outside, visit);
}

void Filling::for_each_lattice_seed(const std::function<void(const Seed&)>& visit) const {
    for (std::size_t k = 0; k < fluids_.size(); ++k) {
        for_each_fluid_cell(k, [&](const Cell& cell) {
            visit({lattice_.point(cell), vec<double, 3>(stage_.fluids[k].velocity), 0, static_cast<int>(k)});
            return true;
        });
    }
}

void Filling::for_each_given_seed(const std::function<void(const Seed&)>& visit) const {
    for (std::size_t i = 0; stage_.particles && i < stage_.particles->table->positions.size(); ++i) {
        visit({vec<double, 3>(stage_.particles->table->positions[i]) - vec<double, 3>(stage_.domain.min),
               vec<double, 3>(stage_.particles->table->velocities[i])});
    }
}

double Filling::least_count() const {
    double volume = 0;
    for (std::size_t k = 0; k < fluids_.size(); ++k) {
        if (fluids_[k].kind != Kind::mesh) {
            volume = std::max(volume, Rigid({stage_.fluids[k].shape}, stage_.dimensions, {}).volume);
        }
    }
    for (const auto& obstacle : obstacles_) {
        volume -= box_volume(obstacle, stage_.dimensions);
    }
    for (const Rigid& rigid : rigids_) {
        volume = rigid.body.hollow ? 0 : volume - box_volume(rigid.solid, stage_.dimensions);
    }
    return std::max(volume, 0.0) / lattice_.cell_volume();
}

std::int64_t Filling::count(std::int64_t most) const {
    std::int64_t count = stage_.particles ? std::ssize(stage_.particles->table->positions) : 0;
    for (std::size_t k = 0; k < fluids_.size(); ++k) {
        for_each_fluid_cell(k, [&](const Cell& /*cell*/) { return ++count <= most; });
    }
    return count;
}

void Filling::check_bodies() const {
    for (std::size_t b = 0; b < rigids_.size(); ++b) {
        const Rigid& rigid = rigids_[b];
        for (const Point& probe : rigid.probes) {
            const Point point = rigid.start + rigid.tilt(probe);
            const double least = rigid.probe_radius - 0.05 * spacing_;
            const auto require = [&](double distance, const std::string& what) {
                Checker::require(distance >= least, indexed_key("body", b), "starts partly inside " + what);
            };
            for (int a = 0; rigid.is_free() && a < stage_.dimensions; ++a) {
                require(stage_.domain.periodic[a] ? far_away : std::min(point[a], size_[a] - point[a]),
                        "a wall of the domain");
            }
            for (std::size_t k = 0; rigid.is_free() && k < obstacles_.size(); ++k) {
                require(obstacles_[k].proximity(point, periodicity_).distance, indexed_key("obstacle", k));
            }
            for (std::size_t k = 0; k < rigids_.size(); ++k) {
                if (k != b && (rigid.is_free() || rigids_[k].is_free())) {
                    require(rigids_[k].distance_at_start(point, periodicity_), indexed_key("body", k));
                }
            }
        }
    }
}

void Filling::check_placing(const std::string& spacing_key) const {
    for (std::size_t k = 0; k < fluids_.size(); ++k) {
        Checker::require(is_anywhere([&](const Point& point) { return distance(fluids_[k], point); }),
                         indexed_key("fluid", k), "holds no particle, being thinner than " + spacing_key);
    }
    Checker::require(fluids_.empty() || count(0) > 0, "fluid[0]", "all of the fluid lies inside obstacles");
    check_bodies();

    const auto is_free = [&](const Point& point) {
        bool free = from_solids(point) > -0.5 * spacing_;
        for (int a = 0; a < 3; ++a) {
            free = free && abs(point[a] - size_[a] / 2) <= size_[a] / 2 + 1e-3 * spacing_;
        }
        return free;
    };
    std::size_t number = 0;
    for_each_given_seed([&](const Seed& seed) {
        if (const Triple& at = stage_.particles->table->positions[number++]; !is_free(seed.position)) {
            Checker::require(false, "particles.file",
                             fmt::format("{}: particle {}, at ({}, {}, {}), is outside the domain or inside a solid",
                                         stage_.particles->file, number, at[0], at[1], at[2]));
        }
    });
    for (std::size_t k = 0; k < stage_.taps.size(); ++k) {
        const Nozzle nozzle(stage_.taps[k], lattice_, stage_.domain.min);
        for (const Vec<double, 2>& hole : nozzle.holes()) {
            Checker::require(is_free(periodicity_.wrapped(nozzle.emit(nozzle.aim(), hole, 0).position)),
                             indexed_key("tap", k), "its mouth reaches outside the domain or into a solid");
        }
    }
}

/// What the highest point of a box gains, per unit mass, by falling to the lowest of the domain.
double Filling::fall_energy(const Point& center, const Point& half_size) const {
    double energy = 0;
    for (int a = 0; a < stage_.dimensions; ++a) {
        const double g = stage_.domain.periodic[a] ? 0 : stage_.gravity[a];
        energy += std::abs(g) * (half_size[a] + (g < 0 ? center[a] : size_[a] - center[a]));
    }
    return energy;
}

double Filling::expected_speed() const {
    double speed = 0;
    const auto fall = [&](double start_squared, const Point& center, const Point& half_size) {
        speed = std::max(speed, std::sqrt(start_squared + 2 * fall_energy(center, half_size)));
    };
    for (std::size_t k = 0; k < fluids_.size(); ++k) {
        fall(norm_squared(vec<double, 3>(stage_.fluids[k].velocity)), fluids_[k].center, fluids_[k].half_size);
    }
    for_each_given_seed([&](const Seed& seed) { fall(norm_squared(seed.velocity), seed.position, {}); });
    for (const Tap& tap : stage_.taps) {
        const Nozzle nozzle(tap, lattice_, stage_.domain.min);
        fall(square(nozzle.speed()), nozzle.aim().at, Point::filled(tap.width / 2));
    }
    double pushed = 0;
    for (const Rigid& rigid : rigids_) {
        if (rigid.is_free()) {
            fall(square(rigid.top_speed()), rigid.start, {});
        } else {
            pushed = std::max(pushed, rigid.top_speed());
        }
    }
    return std::hypot(speed, 2 * pushed); // Fluid can leave a moving wall at twice its speed.
}

double Filling::fluid_extent() const {
    double extent = 0;
    for (const auto& fluid : fluids_) {
        extent = std::max(extent, 2 * std::hypot(fluid.half_size[0], fluid.half_size[1],
                                                 stage_.dimensions == 3 ? fluid.half_size[2] : 0));
    }
    return stage_.taps.empty() && !stage_.particles ? extent : sqrt(norm_squared(size_));
}

} // namespace krene
