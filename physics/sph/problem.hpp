#pragma once

#include <krene/physics/sph/layout.hpp>
#include <krene/physics/sph/sph.hpp>

namespace krene::sph {

/// A fluid particle at the start, measured from the domain's low corner.
struct Seed {
    Lattice::Point position;
    Lattice::Point velocity;
    double compression;
    std::size_t fluid = 0;
};

/// Calls its argument once per particle, so that no copy of the whole start is ever held.
using Seeds = std::function<void(const std::function<void(const Seed&)>&)>;

/// Whether the scene lies so far from zero that its coordinates need doubles, though its offsets do not.
inline bool needs_double_points(const Definition& definition) {
    const auto& [min, max, periodic] = definition.domain;
    return norm_squared(vec<double, 3>(min)) > 4 * norm_squared(vec<double, 3>(max) - vec<double, 3>(min));
}

/// The model for a plan's dimensions and precision. `guard_compression` stops a run whose water stays compressed.
std::unique_ptr<Model> make_simulation(const Plan& plan, const Seeds& seeds, bool guard_compression);

/// The same as a batch, which calls `seeds` at every start.
std::unique_ptr<Batch> make_simulations(const Plan& plan, const Seeds& seeds, int worlds, bool guard_compression);

} // namespace krene::sph
