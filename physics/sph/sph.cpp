#include <krene/physics/sph/sph.hpp>

#include <krene/core/error.hpp>
#include <krene/core/in_turn.hpp>
#include <krene/core/runtime.hpp>
#include <krene/physics/sph/calm_start.hpp>
#include <krene/physics/sph/checks.hpp>
#include <krene/physics/sph/defaults.hpp>
#include <krene/physics/sph/worlds.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace krene::sph {

namespace {

/// Bytes per particle, in a run that writes frames.
struct Footprint {
    std::int64_t frame;
    std::int64_t state = 0;
    std::int64_t fluid = 0;
    std::int64_t wall = 0;

    explicit Footprint(const Definition& definition) : frame(frame_bytes_per_particle(definition, 5)) {
        definition.with_space([&]<class Real, int D> {
            const auto each = Solver<Real, D>::bytes_each(definition);
            fluid = 2 * each.state + each.fluid + frame + 4; // The last for the frame's vertex cells.
            state = each.state;
            wall = each.wall;
        });
    }
};

std::unique_ptr<ClockedBatch> make_worlds(const Problem& problem) {
    return problem.plan.definition.with_space([&]<class Real, int D>() -> std::unique_ptr<ClockedBatch> {
        return std::make_unique<Worlds<Real, D>>(problem);
    });
}

void count_all(Plan& plan, const Layout& layout) {
    Definition& definition = plan.definition;
    const Footprint bytes(definition);
    const std::int64_t room =
        definition.ranks.size() * std::min(available_memory() / bytes.wall, static_cast<std::int64_t>(most_particles));
    const bool hopeless =
        layout.count_outer_walls() > static_cast<double>(room) || layout.least_count() > static_cast<double>(room);
    const double walls = hopeless ? layout.count_outer_walls() : static_cast<double>(layout.count_walls(room));
    const auto [at_start, limit] =
        count_particles(definition, layout, "sph.spacing", definition.time.end, static_cast<double>(bytes.fluid),
                        walls * static_cast<double>(bytes.wall));
    Checker::require(walls <= static_cast<double>(room), "sph.spacing",
                     fmt::format("gives over {} wall particles", room));
    for (std::size_t k = 0; k < definition.obstacles.size(); ++k) {
        Checker::require(layout.obstacle_holds_a_point(k), indexed_key("obstacle", k),
                         "lies outside the domain, or is thinner than sph.spacing");
    }
    plan.fluid_particles = at_start;
    plan.particle_limit = limit;
    plan.wall_particles = static_cast<std::int64_t>(walls);
    plan.memory_bytes = limit * bytes.fluid + plan.wall_particles * bytes.wall;
    plan.frame_bytes = limit * bytes.frame;
    plan.state_bytes = limit * bytes.state;
}

Seeds lattice_seeds(const Definition& definition) {
    const CalmStart calm(definition, Layout(definition).lattice());
    return [definition, calm](const auto& visit) {
        const Layout layout(definition);
        layout.for_each_fluid([&](const Layout::FluidPoint& point) { visit(calm.seed(point)); });
        layout.for_each_given_seed(visit);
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
    count_all(plan, layout);
    fill_defaults(filled, layout);
    plan.time_step = filled.time.step.value_or(StepLimit(filled, layout)(expected_speed(filled, layout), 0));
    return plan;
}

std::unique_ptr<Model> make_model(const Definition& definition) {
    const Plan planned = plan(definition);
    return std::make_unique<OneWorld<>>(
        make_worlds({planned, lattice_seeds(planned.definition), !definition.sph.sound_speed}));
}

std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds) {
    const Plan planned = plan(on_one_rank(definition));
    check_batch(worlds, std::max(planned.particle_limit, planned.wall_particles), planned.memory_bytes);
    const bool apart = definition.has_fixtures();
    const Problem problem{planned, lattice_seeds(planned.definition), !definition.sph.sound_speed, apart ? 1 : worlds};
    if (apart) {
        return in_turn(worlds, [&] { return make_worlds(problem); });
    }
    return make_worlds(problem);
}

std::unique_ptr<Model> make_model(const Definition& definition, const Frame& start) {
    const FrameField& velocity = field_of(start, "velocity", 3);
    const FrameField& density = field_of(start, "density", 1);
    Plan planned = plan(definition);
    planned.particle_limit += static_cast<std::int64_t>(length_of(density)) - planned.fluid_particles;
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
