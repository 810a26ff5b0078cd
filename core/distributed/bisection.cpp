#include <krene/core/distributed/bisection.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace krene {
namespace {

constexpr int bins = 64;
constexpr int rounds = 3;

/// Of the points below a window, in each of its bins, and above it.
using Histogram = std::array<std::int64_t, bins + 2>;

/// A box that is yet to be cut into `parts`.
struct Node {
    Box box;
    int parts = 1;
    Box window = box; ///< Along each axis, where the cut would lie.
    Triple cut{};
    Triple spread{};

    [[nodiscard]] double edge(int axis, std::ptrdiff_t bin) const {
        return std::lerp(window.min[axis], window.max[axis], std::clamp(static_cast<double>(bin) / bins, 0.0, 1.0));
    }

    [[nodiscard]] int bin_of(int axis, double x) const {
        const double share = (x - window.min[axis]) / (window.max[axis] - window.min[axis]);
        return share >= 0 ? 1 + static_cast<int>(std::min(share, 1.0) * bins) : 0;
    }

    /// Narrows the window to the bin in which the cut lies.
    void narrow(int axis, Histogram below, bool is_first) {
        std::partial_sum(below.begin(), below.end(), below.begin());
        const auto total = static_cast<double>(below.back());
        const auto bin_at = [&](double count) {
            return std::lower_bound(below.begin() + 1, below.end() - 2, count) - below.begin();
        };
        if (is_first) {
            spread[axis] = edge(axis, bin_at(0.95 * total)) - edge(axis, bin_at(0.05 * total) - 1);
        }
        const int lower_parts = parts / 2;
        const double wanted = total * lower_parts / parts;
        const std::ptrdiff_t bin = total > 0 ? bin_at(wanted) : bins / 2;
        const double low = edge(axis, bin - 1);
        const double high = edge(axis, bin);
        cut[axis] = 2 * wanted < static_cast<double>(below[bin - 1] + below[bin]) ? low : high;
        window.min[axis] = low;
        window.max[axis] = high;
    }

    /// Across the points' longest extent, which keeps the faces between ranks small. Among near equals it takes the
    /// last axis, whose faces are contiguous in the hash's order.
    [[nodiscard]] int axis() const {
        const Triple favoured{spread[0], 1.1 * spread[1], 1.2 * spread[2]};
        return static_cast<int>(std::ranges::max_element(favoured) - favoured.begin());
    }
};

void find_cuts(const Ranks& ranks, int dimensions, std::span<const Triple> points, std::span<const int> node_of,
               std::span<Node> nodes) {
    for (int round = 0; round < rounds; ++round) {
        std::vector<Histogram> counts(nodes.size() * dimensions);
        for (std::size_t i = 0; i < points.size(); ++i) {
            for (int a = 0; a < dimensions; ++a) {
                ++counts[node_of[i] * dimensions + a][nodes[node_of[i]].bin_of(a, points[i][a])];
            }
        }
        ranks.sum({counts.front().data(), counts.size() * counts.front().size()});
        for (int k = 0; k < std::ssize(counts); ++k) {
            nodes[k / dimensions].narrow(k % dimensions, counts[k], round == 0);
        }
    }
}

} // namespace

std::vector<Box> bisect(const Ranks& ranks, int boxes, int dimensions, const Triple& size,
                        std::span<const Triple> points) {
    std::vector<Node> nodes{{.box = {{}, size}, .parts = boxes}};
    std::vector<int> node_of(points.size());
    while (std::ssize(nodes) < boxes) {
        find_cuts(ranks, dimensions, points, node_of, nodes);
        std::vector<Node> halves;
        std::vector<int> first_half;
        for (const Node& node : nodes) {
            first_half.push_back(static_cast<int>(halves.size()));
            Box lower = node.box;
            Box upper = node.box;
            if (node.parts > 1) {
                lower.max[node.axis()] = upper.min[node.axis()] = node.cut[node.axis()];
                halves.push_back({.box = lower, .parts = node.parts / 2});
            }
            halves.push_back({.box = upper, .parts = node.parts - node.parts / 2});
        }
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Node& node = nodes[node_of[i]];
            const bool is_upper = node.parts > 1 && points[i][node.axis()] >= node.cut[node.axis()];
            node_of[i] = first_half[node_of[i]] + (is_upper ? 1 : 0);
        }
        nodes = std::move(halves);
    }
    std::vector<Box> result(nodes.size());
    std::ranges::transform(nodes, result.begin(), &Node::box);
    return result;
}

} // namespace krene
