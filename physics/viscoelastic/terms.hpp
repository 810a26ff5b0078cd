#pragma once

// Clavet, Beaudoin and Poulin (2005), with each displacement held as the acceleration that causes it over one step.
// Every term is evaluated where the particles would be a step ahead, which is what makes the method so stable.
// With w = 1 - r / h, each pair's share is half to either end.

#include <krene/core/geometry/enclosure.hpp>
#include <krene/core/neighbors/bonds.hpp>
#include <krene/physics/fluid/particle.hpp>
#include <krene/physics/viscoelastic/definition.hpp>

namespace krene::viscoelastic {

template <class T, int D>
struct Constants {
    Coefficients<T> material;
    Vec<T, D> gravity;
    T step;
};

/// All that moving a particle needs of them.
template <class T, int D>
struct Stride {
    Grip<T, D> grip;
    T step;
};

template <class T, int D>
struct Moved {
    Vec<T, D> position; ///< Predicted.
    Vec<T, D> velocity;
    Vec<T, D> actual;
};

template <class T, int D>
struct Sample {
    Vec<T, D> position;
    T pressure;
    Vec<T, D> velocity;
    T near_pressure;
};

/// Applies the last step's displacements, with friction, stickiness and collisions, and predicts the next position.
template <class Real, int D>
struct Move {
    static constexpr bool by_duals = true;
    Enclosure<Real, D> enclosure;
    Drag<Real> drag;
    Real lookahead;

    template <class T>
    KRENE_INLINE Moved<T, D> operator()(const Stride<T, D>& k, const Particle<T, D>& particle) const {
        const Vec<T, D>& start = particle.position;
        Vec<T, D> velocity = particle.velocity + k.step * particle.acceleration;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const T to_far_side = T(enclosure.size[a]) - start[a];
            Proximity<T, D> wall{min(start[a], to_far_side), Vec<T, D>::filled(0)};
            if (enclosure.periodicity.period[a] == 0 && any(wall.distance < T(drag.reach()))) {
                wall.normal[a] = select(start[a] < to_far_side, T(1), T(-1));
                velocity += drag(k.grip, k.step, wall, velocity);
            }
        }
        if (enclosure.count > 0) {
            velocity += drag(k.grip, k.step, enclosure.proximity(start), velocity);
        }
        const Motion<T, D> motion = enclosure.collide(start, Motion<T, D>{start + k.step * velocity, velocity});
        return {motion.position + T(lookahead) * motion.velocity, motion.velocity, motion.position};
    }
};

/// rho = sum w^2, and rho_near = sum w^3.
template <class Real>
struct Densities {
    static constexpr int symmetry = 1;
    Real inverse_radius;

    template <class T, int D>
    KRENE_INLINE Vec<T, 2> operator()(const Constants<T, D>& /*k*/, const Pair<T, D>& pair, const Moved<T, D>& /*self*/,
                                      const Moved<T, D>& /*other*/) const {
        const T w = T(1) - T(inverse_radius) * quick_sqrt(pair.distance_squared);
        return {square(w), square(w) * w};
    }
};

/// P = k (rho - rho0), and P_near = k_near rho_near. The sums include the particle itself, which does not count.
struct Pressurise {
    template <class T, int D>
    KRENE_INLINE Sample<T, D> operator()(const Constants<T, D>& k, const Moved<T, D>& self,
                                         const Vec<T, 2>& sums) const {
        const T pressure = k.material.stiffness * (sums[0] - T(1) - k.material.rest_density);
        return {self.position, select(pressure < T(0), k.material.cohesion * pressure, pressure), self.velocity,
                k.material.near_stiffness * (sums[1] - T(1))};
    }
};

/// Double density relaxation, (P_i + P_j) w + (P_near_i + P_near_j) w^2, and for a pair that approaches at the speed u
/// the viscosity w (sigma + beta u) u.
template <class Real>
struct Relax {
    static constexpr int symmetry = -1;
    Real inverse_radius;
    Real most_viscosity; ///< All pairs act at once, and beyond this they would together reverse an approach.

    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Constants<T, D>& k, const Pair<T, D>& pair, const Sample<T, D>& self,
                                      const Sample<T, D>& other) const {
        const T inverse = select(T(0) < pair.distance_squared, quick_sqrt(quick_inverse(pair.distance_squared)), T(0));
        const T w = T(1) - T(inverse_radius) * pair.distance_squared * inverse;
        const T approach = max(dot(other.velocity - self.velocity, pair.offset) * inverse, T(0));
        const T viscosity =
            min(k.material.linear_viscosity + k.material.quadratic_viscosity * approach, T(most_viscosity));
        const T push =
            self.pressure + other.pressure + w * (self.near_pressure + other.near_pressure) + viscosity * approach;
        return T(0.5F) * w * push * inverse * pair.offset;
    }
};

/// Past the tolerance gamma L, the rest length L follows the distance at the rate alpha. The spring then pushes by
/// k_spring (1 - L / h) (L - r). At L = h it does nothing, so only shorter springs need be kept.
template <class Real>
struct Spring {
    static constexpr Real newborn = -1; ///< A rest length that is yet to be measured.
    Real radius;

    template <class T, int D>
    KRENE_INLINE BondEffect<T, D> operator()(const Constants<T, D>& k, const Pair<T, D>& pair, const T& value) const {
        const T inverse = select(T(0) < pair.distance_squared, quick_sqrt(quick_inverse(pair.distance_squared)), T(0));
        const T distance = pair.distance_squared * inverse;
        const T before = select(value < T(0), distance, value);
        const T tolerance = k.material.yield * before;
        const T excess = distance - min(max(distance, before - tolerance), before + tolerance);
        const T length = before + min(k.step * k.material.plasticity, T(1)) * excess;
        const T strength = k.material.spring_stiffness * max(T(0.5F) - T(Real(0.5) / radius) * length, T(0));
        return {strength * (length - distance) * inverse * pair.offset, length};
    }
};

struct Accelerate {
    template <class T, int D>
    KRENE_INLINE Particle<T, D> operator()(const Constants<T, D>& k, const Sample<T, D>& self, const Moved<T, D>& moved,
                                           const Vec<T, D>& from_springs, const Vec<T, D>& from_others) const {
        const T slope = k.material.stiffness * select(self.pressure < T(0), k.material.cohesion, T(1));
        return {moved.actual, self.pressure / (slope * k.material.rest_density), self.velocity,
                k.gravity + from_springs + from_others};
    }
};

} // namespace krene::viscoelastic
