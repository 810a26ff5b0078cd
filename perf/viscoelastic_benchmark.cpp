// One whole 3D step of viscoelastic fluid. A block is thrown at the wall of a tank, and is timed while it splashes.
// Large flows are a smaller one mirrored in its side walls. The start, its constants and the state after ten steps are
// left for the peer.

#include <krene/perf/benchmark_main.hpp>
#include <krene/physics/viscoelastic/materials.hpp>
#include <krene/physics/viscoelastic/viscoelastic.hpp>

#include <algorithm>
#include <fstream>

namespace {

using namespace krene;
using viscoelastic::Definition;
using viscoelastic::Material;

constexpr double spacing = 0.01;

Definition tank(Material material, int side) {
    const double length = side * spacing;
    Definition definition;
    definition.gravity = {0, 0, -9.81};
    definition.domain.max = {2 * length, length, 2 * length};
    definition.viscoelastic.spacing = spacing;
    definition.viscoelastic.material = material;
    definition.fluids = {{Box{{}, {length, length, length}}, {std::sqrt(9.81 * length), 0, 0}}};
    definition.time.end = 1.2 * std::sqrt(length / 9.81);
    return viscoelastic::plan(definition).definition;
}

/// In the order of their ids.
ParticleTable particles_of(Model& model) {
    Frame frame;
    model.snapshot(frame);
    const auto& ids = std::get<std::vector<std::int64_t>>(frame.fields[0].values);
    ParticleTable particles{std::vector<Triple>(ids.size()), std::vector<Triple>(ids.size())};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        std::copy_n(&std::get<std::vector<float>>(frame.points.values)[3 * i], 3, particles.positions[ids[i]].begin());
        std::copy_n(&std::get<std::vector<float>>(frame.fields[1].values)[3 * i], 3,
                    particles.velocities[ids[i]].begin());
    }
    return particles;
}

Definition developed(Material material, std::int64_t size) {
    const int side = std::min(static_cast<int>(std::lround(std::cbrt(size))), 31);
    Definition definition = tank(material, side);
    const auto small = viscoelastic::make_model(definition);
    while (!small->reached(definition.time.end)) {
        small->step(definition.time.end);
    }
    const ParticleTable pattern = particles_of(*small);
    const auto copies =
        static_cast<int>(std::lround(static_cast<double>(size) / static_cast<double>(small->particles())));
    const double width = definition.domain.max[1];
    definition.fluids.clear();
    definition.domain.max[1] *= copies;
    ParticleTable all;
    for (int copy = 0; copy < copies; ++copy) {
        const int sign = copy % 2 == 0 ? 1 : -1;
        for (std::size_t i = 0; i < pattern.positions.size(); ++i) {
            all.positions.emplace_back(pattern.positions[i])[1] =
                (copy + copy % 2) * width + sign * pattern.positions[i][1];
            all.velocities.emplace_back(pattern.velocities[i])[1] *= sign;
        }
    }
    definition.particles = {"", std::make_shared<ParticleTable>(std::move(all))};
    return definition;
}

void save(Model& model, const std::string& name) {
    const ParticleTable particles = particles_of(model);
    perf::save_motions(name, particles.positions, particles.velocities);
}

void save_constants(const Definition& definition, const std::string& name) {
    const viscoelastic::Settings& settings = definition.viscoelastic;
    const double step = definition.time.step.value();
    std::ofstream file(perf::flows_folder() / (name + ".json"));
    file.precision(17);
    file << '{';
    const auto write = [&](const char* key, std::optional<double> value) {
        file << '"' << key << "\": " << *value << ", ";
    };
    for_each_coefficient(write, viscoelastic::coefficient_names, settings);
    write("radius", settings.radius);
    write("step", step);
    write("clearance", clearance_of(settings));
    write("most_viscosity", most_viscosity(settings, filling_of(definition).lattice(), step));
    const auto [x, y, z] = definition.domain.max;
    file << "\"size\": [" << x << ", " << y << ", " << z << "]}\n";
}

void step(benchmark::State& state, const std::string& material_name, Material material) {
    const Definition definition = developed(material, state.range(0));
    const auto model = viscoelastic::make_model(definition);
    const std::string name = "viscoelastic_" + material_name + "_" + std::to_string(state.range(0));
    save_constants(definition, name);
    save(*model, name);
    while (model->steps() < 10) {
        model->step(definition.time.end);
    }
    save(*model, name + "_after_10");
    perf::time_steps(state, *model);
}

void add(const std::string& name, Material material) {
    for (const std::int64_t size : {3'000, 30'000, 1'000'000}) {
        perf::add_case("viscoelastic/" + name, size, std::clamp<std::int64_t>(10'000'000 / size, 5, 100), step, name,
                       material);
    }
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        add("water", Material::water);
        add("jelly", Material::jelly);
        add("clay", Material::clay);
    });
}
