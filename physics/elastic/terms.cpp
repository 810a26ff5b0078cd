#include <krene/physics/elastic/terms.hpp>

#include <bit>
#include <numeric>

namespace krene::elastic {

linear::Pattern pattern_of(const std::vector<Terms>& terms, int nodes) {
    std::vector<std::vector<std::span<const int>>> items_at(nodes);
    for (const Terms& some : terms) {
        for (int k = 0; k < some.items(); ++k) {
            for (const int node : some.item(k)) {
                items_at[node].push_back(some.item(k));
            }
        }
    }
    linear::Pattern pattern;
    std::vector<int> last_row(nodes, -1);
    std::vector<int> row;
    for (int node = 0; node < nodes; ++node) {
        row.clear();
        for (const std::span<const int> item : items_at[node]) {
            for (const int other : item) {
                if (last_row[other] != node) {
                    last_row[other] = node;
                    row.push_back(other);
                }
            }
        }
        pattern.add_row(row);
    }
    return pattern;
}

/// Greedily, 64 colours at a time.
std::vector<std::vector<int>> coloured_runs(const Terms& terms, int run, int nodes) {
    std::vector<int> waiting((terms.items() + run - 1) / run);
    std::iota(waiting.begin(), waiting.end(), 0);
    if (waiting.size() == 1) {
        return {waiting};
    }
    const std::size_t length = static_cast<std::size_t>(run) * terms.width;
    std::vector<std::vector<int>> colours;
    while (!waiting.empty()) {
        const std::size_t first = colours.size();
        std::vector<std::uint64_t> taken(nodes);
        std::erase_if(waiting, [&](int k) {
            const auto own =
                std::span(terms.nodes).subspan(k * length, std::min(length, terms.nodes.size() - k * length));
            std::uint64_t around = 0;
            for (const int node : own) {
                around |= taken[node];
            }
            const int colour = std::countr_one(around);
            if (colour == 64) {
                return false;
            }
            for (const int node : own) {
                taken[node] |= std::uint64_t{1} << colour;
            }
            colours.resize(std::max(colours.size(), first + colour + 1));
            colours[first + colour].push_back(k);
            return true;
        });
    }
    return colours;
}

} // namespace krene::elastic
