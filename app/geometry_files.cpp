#include <krene/app/geometry_files.hpp>

#include <krene/core/io/mesh_reader.hpp>
#include <krene/core/io/particle_reader.hpp>
#include <krene/physics/particles/checker.hpp>

namespace krene::app {

void GeometryFiles::load(const std::string& owner, Shape& shape) const {
    auto* mesh = std::get_if<Mesh>(&shape);
    if (mesh == nullptr) {
        return;
    }
    const std::string key = owner + ".mesh";
    Checker::check_positive(key + ".scale", mesh->scale);
    Checker::require(!mesh->rotate || mesh->rotate->size() == 1 || mesh->rotate->size() == 3, key + ".rotate",
                     "must be one number or three");
    const Placement placement{mesh->scale, triple_of(mesh->rotate), mesh->translate};
    for (const Triple& values : {placement.rotate, placement.translate}) {
        for (const double value : values) {
            Checker::check_range(key, value, -Checker::largest, Checker::largest);
        }
    }
    mesh->surface = inputs.parse(
        document, key + ".file", mesh->file, "mesh",
        [&](const InputFile& file) {
            return std::make_shared<const RepairedMesh>(
                repaired(placed(io::read_mesh(file.text, file.origin), placement)));
        },
        Encoding::any);
}

void GeometryFiles::load(FluidStage& stage) const {
    load("fluid", stage.fluids);
    load("sink", stage.sinks);
    load("body", stage.bodies);
    if (stage.particles) {
        stage.particles->table = std::make_shared<ParticleTable>(inputs.parse(
            document, "particles.file", stage.particles->file, "particle file",
            [](const InputFile& file) { return io::read_particles(file.text, file.origin); }, Encoding::any));
    }
}

} // namespace krene::app
