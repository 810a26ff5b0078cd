// The set-up of a mesh obstacle: its repair, and its distance field at 300 cells across with a band of 10.

#include <krene/core/geometry/distance_field.hpp>
#include <krene/perf/benchmark_main.hpp>
#include <krene/tests/meshes.hpp>

using namespace krene;

namespace {

constexpr double pitch = 2.0 / 300;

void repair(benchmark::State& state, const TriangleMesh& mesh) {
    for ([[maybe_unused]] auto _ : state) {
        benchmark::DoNotOptimize(repaired(mesh));
    }
    state.counters["triangles"] = static_cast<double>(mesh.triangles.size());
}

void sample(benchmark::State& state, const TriangleMesh& mesh) {
    const RepairedMesh ready = repaired(mesh);
    for ([[maybe_unused]] auto _ : state) {
        state.counters["MB"] = 1e-6 * static_cast<double>(DistanceField<float, 3>(ready, pitch, 10 * pitch).bytes());
    }
}

/// A sphere with bumps about ten cells wide.
TriangleMesh rough_sphere() {
    TriangleMesh mesh = test::sphere_mesh(1, 354);
    for (Triple& v : mesh.vertices) {
        v = triples::operator*(0.97 + 0.03 * std::sin(50 * v[0]) * std::sin(50 * v[1]) * std::sin(50 * v[2]), v);
    }
    return mesh;
}

template <class Function, class... Arguments>
void add(const std::string& name, Function function, const Arguments&... arguments) {
    benchmark::RegisterBenchmark(name.c_str(), function, arguments...)
        ->UseRealTime()
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kMillisecond);
}

void add_mesh(const std::string& name, const TriangleMesh& mesh) {
    add("repair/" + name, repair, mesh);
    add("field/" + name, sample, mesh);
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        add_mesh("sphere", test::sphere_mesh(1, 354));
        add_mesh("rough_sphere", rough_sphere());
        const auto wall = [](double u, double v) { return test::around_z(0.5, u, 1.5 * v); };
        add_mesh("tilted_slivers", placed(test::patch(250'000, 1, wall), {1, {30, 40, 0}, {}}));
        add_mesh("tilted_cube", placed(test::box_mesh({{}, {1.2, 1.2, 1.2}}), {1, {20, 30, 40}, {}}));
    });
}
