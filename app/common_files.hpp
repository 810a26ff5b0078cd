#pragma once

// What every command leaves in its output folder.

#include <krene/app/simulation.hpp>
#include <krene/core/io/output_folder.hpp>

#include <string>
#include <vector>

namespace krene::app {

inline constexpr const char* scene_name = "scene.toml";
inline constexpr const char* summary_name = "summary.json";

/// A command's own `files`, with the summary, the restarts, the scene and its inputs.
std::vector<std::string> with_common_files(std::vector<std::string> files, const Simulation& simulation);

/// Writes the scene and inputs/.
void save_scene(const Simulation& simulation, io::OutputFolder& folder, const std::string& name = scene_name);

/// Deletes the earlier results unless the work resumes, and writes the first summary and the scene.
void begin_results(const Simulation& simulation, io::OutputFolder& folder, bool resumes, std::string_view summary);

} // namespace krene::app
