#pragma once

#include <krene/autodiff/adjoint.hpp>
#include <krene/core/neighbors/nearest.hpp>
#include <krene/physics/flock/definition.hpp>
#include <krene/physics/flock/rules.hpp>
#include <krene/physics/particles/probes.hpp>

namespace krene::flock {

/// Polarisation, the length of the mean heading, and the mean distance from a boid to its nearest other. Both are
/// means over the boids that are no predators. Only these probes' columns are touched.
template <class Real, int D>
class FlockProbes {
public:
    using Record = Boid<Real, D>;

    FlockProbes(const Definition& definition, Extent extent);

    /// What one of several ranks sees: each of its boids' nearest other, if that is within `reach` of its region.
    struct Sight {
        Crowd<Record> with_ghosts;
        const Subdomain<Real, D>& subdomain;
        Real reach;
    };

    void sample(const Crowd<Record>& boids, std::span<double> values, const std::optional<Sight>& sight = {});

    /// Adds to the shadow of the boids, given the derivatives by the values.
    void reverse(const Crowd<Record>& boids, std::span<const double> by_values, Adjoint<Real>& adjoint);

private:
    template <class Visit>
    void with_spacing_passes(const Crowd<Record>& boids, const Visit& visit);
    void build_tree(const Crowd<Record>& boids);
    void find_nearest(const Crowd<Record>& boids);
    double sum_nearest(const Sight& sight);

    Ranks ranks_;
    double count_;
    std::vector<int> polarisation_columns_;
    std::vector<int> nearest_columns_;
    Totals<Real, D> headings_;
    Totals<Real, 1> spacings_;

    KdTree<Real, D> tree_;
    NearestLists<Real, D> lists_;
    Kokkos::View<Real*> positions_;
    Kokkos::View<Vec<Real, 1>*> no_coefficients_;
    Kokkos::View<Record*> sorted_; ///< Values, then their shadow.
    Kokkos::View<Vec<Real, 1>*> distances_;
    Nearest<Real> nearest_;
    Selection unsure_;
};

} // namespace krene::flock
