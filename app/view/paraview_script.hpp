#pragma once

#include <krene/app/view/backdrop.hpp>
#include <krene/core/io/output_folder.hpp>

namespace krene::app {

inline constexpr const char* script_name = "view.py";
inline constexpr const char* obstacles_name = "obstacles.vtu";

/// One file of a result, as view.py shows it. Those that do not exist are left out.
struct ScriptLayer {
    std::string file;
    Look look;
    int column = 0; ///< Side by side.
    bool is_visible = true;
};

/// The layer for one of a run's series.
ScriptLayer layer_of(const std::string& series, const Backdrop& backdrop);

/// Writes view.py, and the obstacles if there are any.
void save_paraview_script(const Backdrop& backdrop, std::vector<ScriptLayer> layers, io::OutputFolder& folder);

} // namespace krene::app
