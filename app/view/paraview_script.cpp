#include <krene/app/view/paraview_script.hpp>

#include <krene/core/io/vtu.hpp>

#include <nlohmann/json.hpp>

#include <array>

namespace krene::app {
namespace {

constexpr std::string_view script =
#include <krene/view.py.inc>
    ;

constexpr std::array look_names{"particles", "birds",     "rods",  "ground", "soft_body",
                                "bodies",    "obstacles", "props", "surface"};

} // namespace

ScriptLayer layer_of(const std::string& series, const Backdrop& backdrop) {
    const std::map<std::string, Look> others{
        {"ground", Look::ground}, {"bodies", Look::bodies}, {"surface", Look::surface}};
    const Look look = others.contains(series) ? others.at(series) : backdrop.look;
    return {.file = series + ".pvd",
            .look = look,
            .is_visible = look != Look::particles || backdrop.dimensions == 2 || !backdrop.starts_with_surface};
}

void save_paraview_script(const Backdrop& backdrop, std::vector<ScriptLayer> layers, io::OutputFolder& folder) {
    if (!backdrop.obstacles.empty()) {
        folder.write(obstacles_name, io::VtuWriter().to_text(backdrop.obstacle_frame()));
        layers.push_back({obstacles_name, Look::obstacles});
    }
    // JSON of strings and numbers alone is Python too.
    nlohmann::ordered_json scene{{"dimensions", backdrop.dimensions}, {"up", backdrop.up},
                                 {"min", backdrop.bounds.min},        {"max", backdrop.bounds.max},
                                 {"grain", backdrop.grain},           {"hollow", backdrop.has_hollow_body ? 1 : 0}};
    for (const auto& [file, look, column, is_visible] : layers) {
        scene["layers"].push_back({{"file", file},
                                   {"look", look_names.at(static_cast<std::size_t>(look))},
                                   {"column", column},
                                   {"visible", is_visible ? 1 : 0}});
    }
    std::string text(script);
    constexpr std::string_view blank = "SCENE: dict[str, Any] = ";
    text.replace(text.find(blank) + blank.size(), 2, scene.dump(4, ' ', true));
    folder.write_editable(script_name, text);
}

} // namespace krene::app
