#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace krene::app {

/// The fewest insertions, deletions and substitutions that turn one word into the other, whatever their case.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate that `word` was most likely meant to be. There must be at least one.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

} // namespace krene::app
