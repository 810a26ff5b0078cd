#pragma once

#include <krene/core/linear/pattern.hpp>

#include <cstdint>
#include <span>

namespace krene::elastic {

enum class Law : std::uint8_t { neo_hookean, st_venant_kirchhoff, fibre, spring, plane, sphere };

/// Lame's constants. Of lambda, `mean_bulk` resists only the mean dilation of an element, and `bulk` is the rest.
struct Moduli {
    double shear = 0;
    double bulk = 0;
    double mean_bulk = 0;
    bool plane_stress = false;
};

/// Like terms of the potential energy: the elements of one material or muscle, a spring, or the nodes that a collider
/// may touch. Each item's law is evaluated at a few samples, whose inputs are linear in the item's nodes.
struct Terms {
    Law law = Law::neo_hookean;
    Moduli moduli{};
    int first_value = 0; ///< Where the law's own inputs are, among the problem's values.

    int width = 1; ///< Nodes in an item.
    int samples = 1;

    /// By sample and node: for an element the shape function's gradient, and otherwise the node's share in a point.
    std::vector<double> table{1};
    std::vector<int> nodes{};
    std::vector<double> weights{}; ///< By item.

    [[nodiscard]] int items() const { return static_cast<int>(weights.size()); }
    [[nodiscard]] bool has_stress() const { return law <= Law::fibre; }

    [[nodiscard]] std::span<const int> item(int k) const {
        return std::span(nodes).subspan(static_cast<std::size_t>(k) * width, width);
    }

    void add(std::span<const int> own, double weight = 1) {
        nodes.insert(nodes.end(), own.begin(), own.end());
        weights.push_back(weight);
    }
};

/// The pairs of nodes that share an item.
linear::Pattern pattern_of(const std::vector<Terms>& terms, int nodes);

/// Runs of `run` items, sorted into colours whose runs share no node.
std::vector<std::vector<int>> coloured_runs(const Terms& terms, int run, int nodes);

} // namespace krene::elastic
