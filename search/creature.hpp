#pragma once

// A creature is a linkage with reflexes and a goal. docs/creatures.md describes each key.

#include <krene/physics/linkage/plan.hpp>
#include <krene/search/genome.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace krene::search {

struct Behavior {
    int pairs = 10;
    std::optional<double> interval{};                    ///< Between decisions.
    std::optional<std::vector<double>> time_constants{}; ///< The least and the greatest that evolution may choose.
};

enum class Measure : std::uint8_t { center_of_mass, feet, jump };

struct Goal {
    enum class Direction : std::uint8_t { right, left };

    Measure measure = Measure::center_of_mass;
    Direction direction = Direction::right;
    std::optional<std::vector<std::string>> feet{};
    std::optional<bool> only_feet{}; ///< Whether the count ends when another point touches the ground.
};

/// Checked, and with its defaults filled in.
struct Creature {
    linkage::Plan body;
    Behavior behavior;
    Goal goal;
    std::vector<int> feet; ///< As points of the figure.

    [[nodiscard]] GenomeLayout layout() const { return {.pairs = behavior.pairs, .joints = body.figure.joints()}; }

    /// In the order of a stimulus's genes.
    [[nodiscard]] std::vector<std::string> sense_names() const;

    /// The same creature, simulated with steps that are `factor` times as long.
    [[nodiscard]] Creature with_step_times(double factor) const;

    /// A genome with no stimulus that is ever positive, so that the joints hold still.
    [[nodiscard]] Genome inert_genome() const;
};

/// Throws InputError with the key at fault.
Creature make_creature(const linkage::Definition& definition, const Behavior& behavior = {}, const Goal& goal = {});

} // namespace krene::search
