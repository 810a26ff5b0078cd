#pragma once

#include <krene/app/scene/document.hpp>
#include <krene/app/scene/sph_scene.hpp>
#include <krene/tests/core/io/files.hpp>

#include <string>
#include <vector>

namespace krene::test {

/// 200 particles. Tests count its lines.
inline constexpr const char* small_dam = R"(model = "sph"
gravity = [0, -9.81]
[domain]
min = [0, 0]
max = [0.4, 0.3]
[sph]
spacing = 0.01
[[fluid]]
box = { min = [0, 0], max = [0.1, 0.2] }
[[probe]]
name = "wall"
at = [0, 0.03]
[time]
end = 0.03
[output]
interval = 0.01
)";

inline std::string small_dam_with(const std::string& old_text, const std::string& new_text) {
    std::string text = small_dam;
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

/// Reads the keys, without the model's own checks.
inline app::SphScene read_scene(const std::string& text, const std::vector<std::string>& overrides = {}) {
    const app::Document document(text, "a.toml", overrides);
    app::SphScene scene;
    try {
        app::peek_choice(document, "model", {"sph"});
        app::read_keys(document, [&](app::Keys& keys) { scene.declare(keys); });
    } catch (const InputError& error) {
        throw document.locate(error);
    }
    return scene;
}

inline std::string refusal_of(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return message_of<InputError>([&] { read_scene(text, overrides); });
}

} // namespace krene::test
