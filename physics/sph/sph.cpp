#include <krene/physics/sph/sph.hpp>

#include <krene/core/error.hpp>
#include <krene/core/runtime.hpp>
#include <krene/physics/particles/checker.hpp>
#include <krene/physics/sph/calm_start.hpp>
#include <krene/physics/sph/checks.hpp>
#include <krene/physics/sph/defaults.hpp>
#include <krene/physics/sph/worlds.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace krene::sph {

namespace {

/// Bytes per particle, in a run that writes frames.
struct Footprint {
    std::int64_t frame;
    std::int64_t fluid = 0;
    std::int64_t wall = 0;

    explicit Footprint(const Definition& definition) : frame(frame_bytes_per_particle(definition, 5)) {
        definition.with_space([&]<class Real, int D> {
            const auto each = Solver<Real, D>::bytes_each(definition.neighbors.value());
            fluid = 2 * each.state + each.fluid + frame + 4; // The last for the frame's vertex cells.
            wall = each.wall;
        });
    }
};

std::unique_ptr<ClockedBatch> make_worlds(const Problem& problem) {
    return problem.plan.definition.with_space([&]<class Real, int D>() -> std::unique_ptr<ClockedBatch> {
        return std::make_unique<Worlds<Real, D>>(problem);
    });
}

double volume(const Solid<double, 3>& solid, int dimensions) {
    using Kind = Solid<double, 3>::Kind;
    if (solid.kind == Kind::box) {
        return 4 * solid.half_size[0] * solid.half_size[1] * (dimensions == 3 ? 2 * solid.half_size[2] : 1);
    }
    const double disc = std::numbers::pi * square(solid.radius);
    if (solid.kind == Kind::cylinder) {
        return disc * 2 * solid.half_length;
    }
    return dimensions == 3 ? disc * solid.radius * 4 / 3 : disc;
}

void count_particles(Plan& plan, const Layout& layout) {
    const Definition& definition = plan.definition;
    const Footprint bytes(definition);
    const std::int64_t available = available_memory();
    const auto require_room = [&](double fluid, double walls) {
        const double needed = fluid * static_cast<double>(bytes.fluid) + walls * static_cast<double>(bytes.wall);
        if (needed > static_cast<double>(available) || std::max(fluid, walls) > most_particles) {
            throw InputError("sph.spacing",
                             fmt::format("gives at least {:.3g} fluid and {:.3g} wall particles, which need {:.3g} GiB "
                                         "of memory; the limit is {:.3g} GiB and {:g} particles. Use a larger spacing",
                                         fluid, walls, needed / 0x1p30, static_cast<double>(available) / 0x1p30,
                                         most_particles));
        }
    };

    // Volumes settle a hopeless case at once. Obstacles might take the room of the fluid, so theirs is deducted.
    double largest = 0;
    for (std::size_t k = 0; k < definition.fluids.size(); ++k) {
        largest = std::max(largest, volume(layout.fluid_solid(k), definition.dimensions));
    }
    for (const Obstacle& obstacle : definition.obstacles) {
        largest -= volume(Solid<double, 3>::from(obstacle.shape, {}), definition.dimensions);
    }
    require_room(std::max(largest, 0.0) / layout.lattice().cell_volume(), layout.count_outer_walls());

    for (std::size_t k = 0; k < definition.fluids.size(); ++k) {
        plan.fluid_particles += layout.count_fluid(k, available / bytes.fluid - plan.fluid_particles);
    }
    plan.wall_particles = layout.count_walls(available / bytes.wall);
    require_room(static_cast<double>(plan.fluid_particles), static_cast<double>(plan.wall_particles));
    plan.memory_bytes = plan.fluid_particles * bytes.fluid + plan.wall_particles * bytes.wall;
    plan.frame_bytes = plan.fluid_particles * bytes.frame;
}

/// A shape that falls between the lattice's points would otherwise vanish without a word.
void check_resolved(const Plan& plan, const Layout& layout) {
    const Definition& definition = plan.definition;
    for (std::size_t k = 0; k < definition.fluids.size(); ++k) {
        if (!layout.fluid_holds_a_point(k)) {
            throw InputError(fmt::format("fluid[{}]", k), "holds no particle, being thinner than sph.spacing");
        }
    }
    for (std::size_t k = 0; k < definition.obstacles.size(); ++k) {
        if (!layout.obstacle_holds_a_point(k)) {
            throw InputError(fmt::format("obstacle[{}]", k), "lies outside the domain, or is thinner than sph.spacing");
        }
    }
    if (plan.fluid_particles == 0) {
        throw InputError("fluid[0]", "all of the fluid lies inside obstacles");
    }
}

Seeds lattice_seeds(const Definition& definition) {
    const CalmStart calm(definition, Layout(definition).lattice());
    return [definition, calm](const auto& visit) {
        Layout(definition).for_each_fluid([&](const Layout::FluidPoint& point) { visit(calm.seed(point)); });
    };
}

/// Component `component` of item `item`, whatever type the field holds.
double value_at(const FrameField& field, std::size_t item, int component) {
    return std::visit(
        [&](const auto& values) { return static_cast<double>(values[item * field.components + component]); },
        field.values);
}

std::size_t length_of(const FrameField& field) {
    return std::visit([](const auto& values) { return values.size(); }, field.values);
}

const FrameField& field_of(const Frame& frame, const std::string& name, int components) {
    for (const FrameField& field : frame.fields) {
        if (field.name == name && field.components == components &&
            3 * length_of(field) == components * length_of(frame.points)) {
            return field;
        }
    }
    throw InputError(fmt::format("the starting frame needs a {} with {} per particle", name, components));
}

} // namespace

Plan plan(const Definition& definition) {
    Plan plan{definition};
    Definition& filled = plan.definition;
    filled.sph.support = filled.sph.support.value_or(default_support(filled.sph.kernel, filled.dimensions));
    filled.neighbors = filled.neighbors.value_or(Structure::hash);
    check_values(filled);
    const Layout layout(filled);
    count_particles(plan, layout);
    check_resolved(plan, layout);
    fill_defaults(filled, layout);
    plan.time_step = filled.time.step.value_or(StepLimit(filled, layout.lattice())(expected_speed(filled, layout), 0));
    return plan;
}

std::unique_ptr<Model> make_model(const Definition& definition) {
    const Plan planned = plan(definition);
    return std::make_unique<OneWorld<>>(
        make_worlds({planned, lattice_seeds(planned.definition), !definition.sph.sound_speed}));
}

std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds) {
    const Plan planned = plan(definition);
    check_batch(worlds, std::max(planned.fluid_particles, planned.wall_particles), planned.memory_bytes);
    return make_worlds({planned, lattice_seeds(planned.definition), !definition.sph.sound_speed, worlds});
}

std::unique_ptr<Model> make_model(const Definition& definition, const Frame& start) {
    const FrameField& velocity = field_of(start, "velocity", 3);
    const FrameField& density = field_of(start, "density", 1);
    Plan planned = plan(definition);
    planned.fluid_particles = static_cast<std::int64_t>(length_of(density));
    const Seeds seeds = [&](const auto& visit) {
        for (std::size_t i = 0; i < length_of(density); ++i) {
            Seed seed{{}, {}, value_at(density, i, 0) / definition.sph.density - 1};
            for (int a = 0; a < 3; ++a) {
                seed.position[a] = value_at(start.points, i, a) - definition.domain.min[a];
                seed.velocity[a] = value_at(velocity, i, a);
            }
            visit(seed);
        }
    };
    return std::make_unique<OneWorld<>>(make_worlds({planned, seeds, !definition.sph.sound_speed}));
}

} // namespace krene::sph
