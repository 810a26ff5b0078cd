#pragma once

#include <krene/core/neighbors/fixed_points.hpp>
#include <krene/physics/sph/solver.hpp>

#include <vector>

namespace krene::sph {

/// What the particles around a place add up to.
template <class T, int D>
struct Reading {
    T pressure; ///< Per unit of rest density.
    Vec<T, D> velocity;
    T wet; ///< From 0 in air to 1 under water.
};

template <class T, int D>
struct Place {
    Vec<T, D> position;
};

/// The probes that interpolate: pressure and velocity at a place, and height along a vertical line of places.
/// Values are by world and column, and only these probes' columns are touched.
template <class Real, int D>
class FieldProbes {
public:
    FieldProbes(const Definition& definition, const Layout& layout, int worlds);

    [[nodiscard]] int places() const { return places_.extent().per_world; }

    /// The other columns are still zero. Each place is read by the rank whose region holds it.
    void sample(const Flow<Real, D>& flow, std::span<double> values);

    /// Adds to the flow's shadows, given the derivatives by the values.
    void reverse(const Flow<Real, D>& flow, std::span<const double> by_values, Adjoint<Real>& adjoint);

private:
    /// Every column is a weighted sum of fields of readings.
    struct Term {
        int column;
        int place;
        int field;
        double weight;
        int solid_below = 0; ///< The obstacle's places just under this one, which count too if it is under water.
    };

    std::vector<Place<Real, D>> lay_out(const Definition& definition, const Layout& layout);
    [[nodiscard]] std::size_t reading_of(const Term& term, int world) const;

    Ranks ranks_;
    std::vector<Term> terms_;
    std::vector<Place<Real, D>> given_places_;
    FixedPoints<Place<Real, D>, D> places_;
    std::vector<std::size_t> sorted_place_;
    Kokkos::View<Reading<Real, D>*> readings_;
    Kokkos::View<Reading<Real, D>*> shadow_;
    std::vector<Fields<Reading<Real, D>>> host_;
};

} // namespace krene::sph
