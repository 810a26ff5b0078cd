#pragma once

#include <krene/physics/linkage/definition.hpp>
#include <krene/tests/random.hpp>

#include <algorithm>
#include <string>

namespace krene::test {

/// Any tree, with its rods in any order and either way round.
inline linkage::Definition random_figure(Random& random, int rods, double limit_degrees = 90) {
    linkage::Definition definition{.time = {.end = 2, .step = 0.002}};
    for (int k = 1; k <= rods; ++k) {
        linkage::Rod rod{
            .name = "rod " + std::to_string(k),
            .from = std::to_string(random.integer(0, k - 1)),
            .to = std::to_string(k),
            .length = random.real(0.1, 0.5),
            .mass = random.real(0.2, 3),
            .angle_degrees = random.real(-180, 180),
            .limits_degrees = {{-limit_degrees * random.real(0.5, 1), limit_degrees * random.real(0.5, 1)}}};
        if (random.flip()) {
            std::swap(rod.from, rod.to);
        }
        definition.rods.push_back(rod);
    }
    std::ranges::shuffle(definition.rods, random.engine());
    definition.rods.front().limits_degrees.reset();
    return definition;
}

/// Rods of 0.2 m and 1 kg in a line along x, with points "0", "1" and so on.
inline linkage::Definition chain(int rods, double end = 2) {
    linkage::Definition definition{.time = {.end = end, .step = 0.002}};
    for (int k = 0; k < rods; ++k) {
        definition.rods.push_back({.from = std::to_string(k), .to = std::to_string(k + 1), .length = 0.2, .mass = 1});
    }
    return definition;
}

} // namespace krene::test
