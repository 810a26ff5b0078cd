#include <krene/perf/cantilever.hpp>

#include <krene/core/geometry/grid_mesh.hpp>
#include <krene/perf/save_array.hpp>
#include <krene/physics/elastic/newton.hpp>
#include <krene/physics/elastic/vibration.hpp>

namespace krene::perf {

Cantilever::Cantilever(int dimensions, std::int64_t elements) {
    const auto across = static_cast<int>(
        std::lround(std::pow(static_cast<double>(elements) / (dimensions == 2 ? 8 : 24), 1.0 / dimensions)));
    definition_.dimensions = dimensions;
    definition_.gravity = {0, -10, 0};
    definition_.body.mesh = std::make_shared<VolumeMesh>(
        grid_mesh(dimensions, {{}, {4, 1, dimensions - 2.0}}, {4 * across, across, across}));
    definition_.body.order = 1;
    definition_.body.young = 2.6e6;
    definition_.pins = {{{.box = Box{{}, {0, 1, 1}}}}};
}

std::vector<double> Cantilever::displacements() const {
    const elastic::Problem problem(definition_);
    elastic::FullSystem system(problem);
    const linear::Vector result = equilibrium(system, problem.values);
    return {result.begin(), result.end()};
}

std::vector<double> Cantilever::frequencies() const {
    const elastic::Problem problem(definition_);
    elastic::FullSystem system(problem, problem.solver_for_modes);
    const linear::Vector result = vibration_modes(system, 10).frequencies;
    return {result.begin(), result.end()};
}

void Cantilever::save(const std::string& name, const std::string& kind, const std::vector<double>& result) const {
    save_array(name + ".nodes", definition_.body.mesh->nodes);
    save_array(name + ".elements", definition_.body.mesh->connectivity);
    save_array(name + "." + kind, result);
}

} // namespace krene::perf
