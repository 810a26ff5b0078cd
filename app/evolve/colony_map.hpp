#pragma once

#include <krene/search/champions.hpp>

#include <map>
#include <string>
#include <vector>

namespace krene::app {

/// The colony of each place on the grid, by generation.
using ColonyMaps = std::map<int, std::vector<int>>;

/// An SVG with a panel for each generation. The colonies of the champions are in colour, and the others grey.
std::string colony_map(const ColonyMaps& maps, int rows, const search::Champions& champions);

} // namespace krene::app
