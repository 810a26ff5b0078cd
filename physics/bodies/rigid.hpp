#pragma once

#include <krene/core/geometry/solid.hpp>
#include <krene/physics/bodies/definition.hpp>
#include <krene/physics/bodies/rotation.hpp>

namespace krene {

/// What stays the same of a body. Its own frame has its centroid at zero, and the axes that its shape was given in.
struct Rigid {
    using Point = Vec<double, 3>;

    /// A mesh must have been sampled. `origin` is where the solver measures positions from.
    Rigid(const Body& definition, int dimensions, const Triple& origin);

    [[nodiscard]] bool is_free() const { return body.density.has_value(); }

    /// The shape in the body's frame.
    template <class Real, int D>
    [[nodiscard]] Solid<Real, D> solid_on(Side side) const {
        auto result = Solid<Real, D>::from(body.shape, centroid, side);
        result.sign = body.hollow ? -1 : 1;
        return result;
    }

    /// From a point of the solver's, at the start.
    [[nodiscard]] double distance_at_start(const Point& point, const Periodicity<double, 3>& periodicity) const {
        return solid.proximity(tilt.inverse()(periodicity.shortest(point - start))).distance;
    }

    /// The most that the path moves any part of the body by in a second.
    [[nodiscard]] double top_speed() const;

    Body body;
    Triple centroid{}; ///< In the scene.
    Point start{};     ///< The centroid, for the solver.
    Point pivot{};
    Rotation<double> tilt;
    Solid<double, 3> solid;
    double radius = 0; ///< Of a ball about the centroid that holds it.

    double volume = 0;
    Vec<Point, 3> inertia{}; ///< At unit density.
    Vec<Point, 3> inverse_inertia{};

    /// Balls that stand for its surface where it meets other solids: its corners, and points along its edges and faces.
    std::vector<Point> probes;
    double probe_radius = 0;
};

} // namespace krene
