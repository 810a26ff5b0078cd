#pragma once

#include <krene/physics/linkage/definition.hpp>

#include <vector>

namespace krene::search {

/// Where each number of a genome lies. A pair is a stimulus, with a centre and a sharpness for each sense, and then a
/// response, with a target for each joint and a time constant. All is constexpr, so that kernels may call it.
struct GenomeLayout {
    static constexpr int min_pairs = 4; ///< One for each part of the crossover.
    static constexpr int max_pairs = 64;
    static constexpr int max_senses = (2 * linkage::max_rods) + 2;
    static constexpr double min_sharpness = 0.5;
    static constexpr double max_sharpness = 16;

    int pairs = 0;
    int joints = 0;

    /// The angle of each joint, the force on each point, and the height and vertical speed of the centre of mass.
    [[nodiscard]] constexpr int senses() const { return joints + (joints + 2) + 2; }

    [[nodiscard]] constexpr int stimulus_size() const { return 2 * senses(); }
    [[nodiscard]] constexpr int pair_size() const { return stimulus_size() + joints + 1; }
    [[nodiscard]] constexpr int size() const { return pairs * pair_size(); }

    [[nodiscard]] constexpr int first(int pair) const { return pair * pair_size(); }
    [[nodiscard]] constexpr int center(int pair, int sense) const { return first(pair) + sense; }
    [[nodiscard]] constexpr int sharpness(int pair, int sense) const { return first(pair) + senses() + sense; }
    [[nodiscard]] constexpr int target(int pair, int joint) const { return first(pair) + stimulus_size() + joint; }
    [[nodiscard]] constexpr int time_constant(int pair) const { return target(pair, joints); }
};

/// Targets are in radians from the starting pose, and time constants in seconds.
using Genome = std::vector<double>;

} // namespace krene::search
