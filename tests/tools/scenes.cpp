#include <krene/tests/tools/scenes.hpp>

#include <krene/physics/flock/flock.hpp>
#include <krene/tests/physics/fluid_support.hpp>

namespace krene::test {
namespace {

/// The namespace of the definition has the model.
template <class Definition>
BusyScene scene_of(const std::string& name, const Definition& definition) {
    return {name, [=] { return make_model(definition); }, [=] { return make_batch(definition, 1); }};
}

} // namespace

std::vector<BusyScene> busy_scenes() {
    sph::Definition tank = flat_tank(0.5, 0.4, 0.004, 1);
    tank.fluids = {{Box{{}, {0.4, 0.25, 0}}}};
    tank.obstacles = {{Sphere{{0.1, 0.02, 0}, 0.04}}};
    tank.sinks = {{Box{{0.46, 0, 0}, {0.5, 0.03, 0}}}};
    tank.bodies = {{.shape = Box{{0.22, 0.2, 0}, {0.3, 0.28, 0}}, .density = 500}};
    tank.probes = {{"energy", ProbeKind::energy},
                   {"marker", ProbeKind::position, Triple{0.12, 0.1, 0}},
                   of_body("force", ProbeKind::force)};
    const viscoelastic::Definition clay = as_viscoelastic(tank, viscoelastic::Material::clay);
    tank.probes.push_back({"pressure", ProbeKind::pressure, Triple{0.2, 0.05, 0}});
    tank.probes.push_back({"height", ProbeKind::height, Triple{0.2, 0, 0}});

    flock::Definition birds;
    birds.domain = {{}, {70, 70, 70}, {true, false, false}};
    birds.flock.count = 6000;
    birds.neighbors = Structure::hash;
    birds.probes = {{"order", ProbeKind::polarisation}, {"room", ProbeKind::nearest}};
    birds.time.end = 10;
    flock::Definition starlings = birds;
    starlings.neighbors = Structure::tree;
    starlings.flock.nearest = 7;
    return {scene_of("SPH", tank), scene_of("clay", clay), scene_of("birds", birds), scene_of("starlings", starlings)};
}

void commit_faults(int size) {
    const Kokkos::View<int*> nameless("", size);
    Kokkos::parallel_for(size, KOKKOS_LAMBDA(int i) { nameless(i) = i; });
    std::vector<int> on_host(size);
    copy_from(nameless, on_host.data());
}

} // namespace krene::test
