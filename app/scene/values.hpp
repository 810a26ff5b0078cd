#pragma once

#include <krene/app/scene/keys.hpp>
#include <krene/app/scene/tree.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace krene::app {

/// The refusal of `found` at `key`, where `expected` belongs.
InputError wrong_value(const std::string& key, std::string_view expected, const toml::node& found);

/// Stores `node` in `variable`, or throws InputError. Vectors have `dimensions` components.
void read_value(const toml::node& node, const std::string& key, const Keys::Variable& variable, std::size_t dimensions);

} // namespace krene::app
