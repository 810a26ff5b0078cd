#include <krene/app/common_files.hpp>

#include <krene/core/io/restarts.hpp>

namespace krene::app {

std::vector<std::string> with_common_files(std::vector<std::string> files, const Simulation& simulation) {
    files.insert(files.end(), {scene_name, summary_name, io::Restarts::files});
    for (const InputFile& input : simulation.inputs.files()) {
        files.push_back(input.copy);
    }
    return files;
}

void save_scene(const Simulation& simulation, io::OutputFolder& folder, const std::string& name) {
    for (const InputFile& input : simulation.inputs.files()) {
        folder.write_editable(input.copy, input.text);
    }
    folder.write_editable(name, simulation.scene);
}

void begin_results(const Simulation& simulation, io::OutputFolder& folder, bool resumes, std::string_view summary) {
    if (!resumes) {
        folder.clear();
    }
    folder.write(summary_name, summary);
    save_scene(simulation, folder);
}

} // namespace krene::app
