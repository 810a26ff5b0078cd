#include <krene/app/evolve/colony_map.hpp>

#include <krene/core/io/svg.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace krene::app {
namespace {

namespace svg = io::svg;

constexpr int panel = 192;
constexpr int margin = 20;
constexpr int panels_in_a_row = 4;

std::string colour_of(int colony, const search::Champions& champions) {
    const auto own = std::ranges::find(champions, colony, &search::Champion::colony);
    if (const auto rank = static_cast<std::size_t>(own - champions.begin());
        rank < std::min(champions.size(), svg::colours.size())) {
        return svg::colours.at(rank);
    }
    // Steps of the golden ratio keep the shades of neighbours apart.
    const unsigned shade = 0x80 + ((static_cast<unsigned>(colony) * 0x9e3779b9U) >> 25);
    return fmt::format("#{0:02x}{0:02x}{0:02x}", shade);
}

/// A grid that is finer than the panel is sampled.
std::string draw_grid(svg::Point corner, const std::vector<int>& colonies, int rows,
                      const search::Champions& champions) {
    const int columns = static_cast<int>(colonies.size()) / rows;
    const int across = std::min(columns, panel / 2);
    const int down = std::min(rows, panel / 2);
    const svg::Point cell{double{panel} / across, double{panel} / down};
    std::string content;
    for (int y = 0; y < down; ++y) {
        const auto colony_at = [&](int x) { return colonies[((y * rows / down) * columns) + (x * columns / across)]; };
        for (int first = 0, x = 1; x <= across; ++x) {
            if (x == across || colony_at(x) != colony_at(first)) {
                content += svg::rectangle({corner.x + (first * cell.x), corner.y + (y * cell.y)},
                                          {(x - first) * cell.x, cell.y}, colour_of(colony_at(first), champions));
                first = x;
            }
        }
    }
    return "<g shape-rendering='crispEdges'>\n" + content + "</g>\n";
}

} // namespace

std::string colony_map(const ColonyMaps& maps, int rows, const search::Champions& champions) {
    constexpr double width = margin + (panels_in_a_row * (panel + margin));
    std::string content = svg::heading({margin, 30}, "Colonies on the grid, whose opposite edges are joined");
    svg::Point corner{margin, 64};
    for (const auto& [generation, colonies] : maps) {
        if (corner.x + panel > width) {
            corner = {margin, corner.y + panel + (2 * margin)};
        }
        const std::size_t living = std::set(colonies.begin(), colonies.end()).size();
        content +=
            svg::text({corner.x, corner.y - 6}, "start", fmt::format("Generation {}: {} alive", generation, living));
        content += draw_grid(corner, colonies, rows, champions);
        corner.x += panel + margin;
    }

    double row = corner.y + panel + margin;
    for (std::size_t rank = 0; rank < std::min(champions.size(), svg::colours.size()); ++rank, row += 20) {
        const search::Champion& champion = champions[rank];
        content += svg::rectangle({margin, row}, {14, 14}, svg::colours.at(rank));
        content += svg::text({margin + 22, row + 12}, "start",
                             fmt::format("Colony {}: {:.3g} m in generation {}", champion.colony, champion.fitness,
                                         champion.generation));
    }
    return svg::document({width, row + margin}, content);
}

} // namespace krene::app
