#pragma once

#include <krene/physics/sph/solver.hpp>

#include <limits>
#include <vector>

namespace krene::sph {

/// The particle with the least score, and a sum over all of them.
template <class Real, int D>
struct Census {
    Real score = std::numeric_limits<Real>::max();
    int item = 0;
    Vec<Real, D> position{};
    double energy = 0;

    /// Blocks are joined in order, so the first of equals wins.
    KRENE_INLINE void join(const Census& other) {
        if (other.score < score) {
            score = other.score;
            item = other.item;
            position = other.position;
        }
        energy += other.energy;
    }
};

/// The probes that look at the particles themselves: position, distance, farthest and energy. Values are by world
/// and column, and only these probes' columns are touched.
template <class Real, int D>
class ParticleProbes {
public:
    using Point = Vec<double, D>;

    /// `seeds` tells which particle each position probe follows.
    ParticleProbes(const Definition& definition, const Layout& layout, const Seeds& seeds, Extent extent);

    /// `targets` has each world's target, in the scene's coordinates.
    void sample(const Flow<Real, D>& flow, std::span<const Point> targets, std::span<double> values);

    /// Adds to the shadow of the particles and to `by_targets`, given the derivatives by the values.
    void reverse(const Flow<Real, D>& flow, std::span<const Point> targets, std::span<const double> by_values,
                 std::span<Point> by_targets);

private:
    struct Gauge {
        ProbeKind kind;
        int column;
        std::optional<Point> at;
        std::int64_t id = 0; ///< Of the particle that it follows.
    };

    [[nodiscard]] Point place(const Gauge& gauge, std::span<const Point> targets, int world) const;
    std::vector<Census<Real, D>> take_census(const Gauge& gauge, const Flow<Real, D>& flow,
                                             std::span<const Point> targets);

    Extent extent_;
    Point origin_;
    Periodicity<double, D> periodicity_;
    std::vector<Gauge> gauges_;
    PerWorld<Census<Real, D>> census_;
    Kokkos::View<Vec<Real, D>*> vectors_; ///< One per world: a place going out, or a derivative coming back.
    Kokkos::View<int*> items_;
};

} // namespace krene::sph
