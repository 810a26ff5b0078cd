#pragma once

#include <krene/search/champions.hpp>

#include <string>

namespace krene::app {

/// An SVG of a champion's replay: its whole way, and then close-ups of a few strides or of its highest jump.
std::string film_strip(const search::Creature& creature, const search::Champion& champion);

} // namespace krene::app
