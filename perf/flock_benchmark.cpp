// One whole step of a flock that has formed, at the density of scenes/flock.toml. A small wrapping cube is flown
// until it has flocks, and then tiled. The start and the state after ten steps are left for the peers.

#include <krene/perf/benchmark_main.hpp>
#include <krene/physics/flock/flock.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using namespace krene;

constexpr double forever = std::numeric_limits<double>::infinity();

flock::Definition cube(flock::Definition definition, int boids) {
    const double side = 4 * std::round(std::cbrt(boids));
    definition.domain = {{}, {side, side, side}, {true, true, true}};
    definition.flock.count = boids;
    definition.time.end = 1000;
    return definition;
}

std::vector<std::int64_t> all_ids(const Model& model) {
    std::vector<std::int64_t> ids(model.particles());
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
}

std::unique_ptr<flock::Flock> formed_flock(const flock::Definition& rules, int boids) {
    const int tiles = boids > 30'000 ? static_cast<int>(std::round(std::cbrt(boids / 15'625))) : 1;
    const flock::Definition tile = cube(rules, boids / (tiles * tiles * tiles));
    const auto small = flock::make_model(tile);
    while (!small->reached(30)) {
        small->step(30);
    }
    const auto pattern = small->read(all_ids(*small));
    std::vector<flock::BoidState> states;
    for (int copy = 0; copy < tiles * tiles * tiles; ++copy) {
        const std::array<int, 3> place{copy % tiles, copy / tiles % tiles, copy / (tiles * tiles)};
        for (flock::BoidState boid : pattern) {
            for (int a = 0; a < 3; ++a) {
                boid.position[a] += place[a] * tile.domain.max[a];
            }
            states.push_back(boid);
        }
    }
    auto whole = flock::make_model(cube(rules, boids));
    whole->write(all_ids(*whole), states);
    return whole;
}

void save(flock::Flock& model, const std::string& name) {
    std::vector<Triple> positions;
    std::vector<Triple> velocities;
    for (const flock::BoidState& boid : model.read(all_ids(model))) {
        positions.push_back(boid.position);
        velocities.push_back(boid.velocity);
    }
    perf::save_motions(name, positions, velocities);
}

void step(benchmark::State& state, const std::string& case_name, const flock::Definition& rules) {
    const auto model = formed_flock(rules, static_cast<int>(state.range(0)));
    const std::string name = "flock_" + case_name + "_" + std::to_string(state.range(0));
    save(*model, name);
    while (model->steps() < 10) {
        model->step(forever);
    }
    save(*model, name + "_after_10");
    perf::time_steps(state, *model);
}

void add(const std::string& name, const flock::Definition& rules) {
    for (const std::int64_t boids : {1'000, 27'000, 125'000, 1'000'000}) {
        perf::add_case("flock/" + name, boids, std::clamp<std::int64_t>(10'000'000 / boids, 5, 1000), step, name,
                       rules);
    }
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        flock::Definition rules;
        add("default", rules);
        rules.neighbors = Structure::hash;
        add("hash", rules);
        rules.neighbors = Structure::tree;
        rules.flock.nearest = 7;
        add("nearest", rules);
    });
}
