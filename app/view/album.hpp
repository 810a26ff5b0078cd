#pragma once

#include <krene/app/commands.hpp>
#include <krene/app/simulation.hpp>
#include <krene/core/io/output_folder.hpp>

namespace krene::app {

/// The folder for what is saved from the window. Without `--out` it is made when it is first needed. Any thread may
/// call it.
class Album {
public:
    /// Throws InputError as OutputFolder does.
    Album(const Options& options, const Simulation& simulation);

    /// STEM-001EXTENSION, and so on.
    std::filesystem::path new_file(const std::string& stem, const std::string& extension);
    std::filesystem::path save(const Simulation& simulation);

private:
    io::OutputFolder& folder();
    std::string next_name(const std::string& stem, const std::string& extension);

    const Options& options_;
    std::vector<std::string> files_{"picture-*.png", "film-*.ogv", "scene-*.toml"};
    std::mutex mutex_;
    std::optional<io::OutputFolder> folder_;
    std::map<std::string, int> counts_;
};

} // namespace krene::app
