#include <krene/app/common_files.hpp>

#include <krene/app/scene/document.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace krene::app {
namespace {

constexpr const char* scene_name = "scene.toml";

std::string_view line_at(std::string_view text, std::size_t start) {
    return text.substr(start, text.find_first_of("\r\n", start) - start);
}

void require_saved(const std::filesystem::path& file, std::string_view text) {
    const std::string saved = InputFiles().read(file, "saved copy").text;
    if (saved == text) {
        return;
    }
    const std::string_view same(text.begin(), std::ranges::mismatch(text, saved).in1);
    const std::size_t start = same.rfind('\n') + 1;
    throw InputError(
        fmt::format("cannot resume, because the scene has changed: {}:{} has '{:.80}', but now it is '{:.80}'",
                    file.string(), 1 + std::ranges::count(same, '\n'), line_at(saved, start), line_at(text, start)));
}

} // namespace

std::vector<std::string> with_common_files(std::vector<std::string> files, const Simulation& simulation) {
    files.insert(files.end(), {scene_name, summary_name});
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

void require_saved_scene(const Simulation& simulation, const std::filesystem::path& folder) {
    require_saved(folder / scene_name, simulation.scene);
    for (const InputFile& input : simulation.inputs.files()) {
        require_saved(folder / input.copy, input.text);
    }
}

} // namespace krene::app
