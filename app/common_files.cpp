#include <krene/app/common_files.hpp>

#include <krene/core/io/restarts.hpp>

namespace krene::app {
namespace {

constexpr const char* scene_name = "scene.toml";

} // namespace

std::vector<std::string> with_common_files(std::vector<std::string> files, const Simulation& simulation) {
    files.insert(files.end(), {scene_name, summary_name, io::Restarts::files});
    for (const InputFile& input : simulation.inputs.files()) {
        files.push_back(input.copy);
    }
    return files;
}

void save_scene(const Simulation& simulation, io::OutputFolder& folder) {
    for (const InputFile& input : simulation.inputs.files()) {
        folder.write_editable(input.copy, input.text);
    }
    folder.write_editable(scene_name, simulation.scene);
}

} // namespace krene::app
