#include <krene/app/view/album.hpp>

#include <krene/app/common_files.hpp>

#include <fmt/format.h>

namespace krene::app {

Album::Album(const Options& options, const Simulation& simulation) : options_(options) {
    for (const InputFile& input : simulation.inputs.files()) {
        files_.push_back(input.copy);
    }
    if (!options.out.empty()) {
        folder_.emplace(options.out, files_, options.overwrite);
    }
}

/// Earlier results go only once there is something to put in their place.
io::OutputFolder& Album::folder() {
    if (!folder_) {
        folder_.emplace(io::create_numbered_folder("out", options_.scene.stem()), files_, false);
    }
    if (counts_.empty()) {
        folder_->clear();
    }
    return *folder_;
}

std::string Album::next_name(const std::string& stem, const std::string& extension) {
    return fmt::format("{}-{:03}{}", stem, ++counts_[stem], extension);
}

std::filesystem::path Album::new_file(const std::string& stem, const std::string& extension) {
    const std::lock_guard lock(mutex_);
    io::OutputFolder& into = folder();
    return into.claim(next_name(stem, extension));
}

std::filesystem::path Album::save(const Simulation& simulation) {
    const std::lock_guard lock(mutex_);
    io::OutputFolder& into = folder();
    const std::string name = next_name("scene", ".toml");
    save_scene(simulation, into, name);
    return into.path() / name;
}

} // namespace krene::app
