#pragma once

#include <krene/physics/sph/sph.hpp>

#include <vector>

namespace krene::test {

/// A particle as the output shows it.
struct Shown {
    Triple position{};
    Triple velocity{};
    double density = 1000;
    double pressure = 0;

    bool operator==(const Shown&) const = default;
};

/// In the order of their ids, each of which must occur once.
std::vector<Shown> particles_of(Model& model);

Frame frame_of(const std::vector<Shown>& particles);

void run_until(Model& model, double time);

/// The particles at the end of the definition's time.
std::vector<Shown> simulate(const sph::Definition& definition);

/// A small column of water, half as wide as its tank, with gravity along the last axis.
sph::Definition small_dam_break(int dimensions);

/// The greatest distance between corresponding vectors.
double greatest_difference(const std::vector<Shown>& a, const std::vector<Shown>& b, Triple Shown::* member);

} // namespace krene::test
