#pragma once

#include <krene/physics/sph/solver.hpp>

#include <vector>

namespace krene::sph {

/// What the particles around a place add up to.
template <class T, int D>
struct Reading {
    T pressure; ///< Per unit of rest density.
    Vec<T, D> velocity;
    T fluid_share; ///< Of the kernel's volume.
    T wall_share;
};

template <class T, int D>
struct Place {
    Vec<T, D> position;
};

/// Samples a scene's probes. A height probe reads a vertical line of places, and the others one each.
template <class Real, int D>
class Probes {
public:
    /// The definition must outlive the probes.
    Probes(const Definition& definition, const Layout& layout);

    /// One value per column, in SI units.
    [[nodiscard]] std::vector<double> sample(const Flow<Real, D>& flow);

private:
    struct Gauge {
        std::size_t first_place;
        std::vector<bool> in_obstacle; ///< For each place of a line, from the bottom up.
    };

    [[nodiscard]] double height(const Gauge& gauge) const;

    const Definition& definition_;
    double pitch_; ///< Between the places of a line.
    std::vector<Gauge> gauges_;
    Kokkos::View<Place<Real, D>*> places_;
    Kokkos::View<Reading<Real, D>*> readings_;
    typename Kokkos::View<Reading<Real, D>*>::host_mirror_type host_readings_;
};

} // namespace krene::sph
