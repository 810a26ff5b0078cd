#pragma once

#include <krene/app/scene/document.hpp>

#include <toml++/toml.h>

#include <string>

namespace krene::app {

struct Document::Tree {
    toml::table root;
};

/// Applies "KEY=VALUE" and returns the key in its usual spelling. Throws InputError.
std::string apply_override(toml::table& root, const std::string& assignment);

} // namespace krene::app
