#include <krene/physics/bodies/rigid.hpp>

#include <krene/core/geometry/mass_properties.hpp>

namespace krene {

namespace {

using Point = Rigid::Point;
constexpr double pi = std::numbers::pi;

/// In 2D only the polar moment counts.
MassProperties mass_of(const Body& body, int dimensions) {
    const auto solid = Solid<double, 3>::from(body.shape, {});
    MassProperties mass{1, {solid.center[0], solid.center[1], solid.center[2]}, {}};
    if (const auto* mesh = std::get_if<Mesh>(&body.shape)) {
        return mesh->sampled->has_inside ? mass_properties(*mesh->surface, dimensions) : mass;
    }
    // The second moments of the volume, per unit of it.
    Vec<Point, 3> moments{};
    for (int a = 0; a < dimensions; ++a) {
        if (std::holds_alternative<Box>(body.shape)) {
            mass.volume *= 2 * solid.half_size[a];
            moments[a][a] = square(solid.half_size[a]) / 3;
        } else if (std::holds_alternative<Sphere>(body.shape)) {
            mass.volume = pi * square(solid.radius) * (dimensions == 3 ? solid.radius * 4 / 3 : 1);
            moments[a][a] = square(solid.radius) / (dimensions + 2);
        } else {
            mass.volume = pi * square(solid.radius) * 2 * solid.half_length;
            moments[a] = (square(solid.half_length) / 3 - square(solid.radius) / 4) * solid.axis[a] * solid.axis;
            moments[a][a] += square(solid.radius) / 4;
        }
    }
    const double trace = moments[0][0] + moments[1][1] + moments[2][2];
    for (int a = 0; a < 3; ++a) {
        for (int b = 0; b < 3; ++b) {
            mass.inertia[a][b] = mass.volume * ((a == b ? trace : 0) - moments[a][b]);
        }
    }
    return mass;
}

/// The points of a coarse grid on a box around the solid, each moved to the nearest point of its surface.
std::vector<Point> surface_points(const Solid<double, 3>& solid, int dimensions) {
    constexpr int last = 8;
    std::vector<Point> points;
    for (int node = 0; node < (dimensions == 3 ? last + 1 : 1) * square(last + 1); ++node) {
        const std::array<int, 3> at{node % (last + 1), node / (last + 1) % (last + 1), node / square(last + 1)};
        Point point{};
        bool on_box = false;
        for (int a = 0; a < dimensions; ++a) {
            const bool at_end = at[a] % last == 0;
            on_box = on_box || at_end;
            point[a] = solid.center[a] + solid.half_size[a] * (2.0 * at[a] / last - 1) * (at_end ? 1.05 : 1);
        }
        for (int round = 0; on_box && round < 12; ++round) {
            const Proximity<double, 3> surface = solid.proximity(point);
            point -= surface.distance * surface.normal;
        }
        if (on_box) {
            points.push_back(point);
        }
    }
    return points;
}

} // namespace

Rigid::Rigid(const Body& definition, int dimensions, const Triple& origin) : body(definition) {
    const MassProperties mass = mass_of(body, dimensions);
    centroid = mass.centroid;
    centroid[2] = dimensions == 3 ? centroid[2] : 0;
    start = vec<double, 3>(centroid) - vec<double, 3>(origin);
    pivot = vec<double, 3>(body.pivot.value_or(centroid)) - vec<double, 3>(origin);
    const Triple angles = triple_of(body.rotate);
    tilt = rotation_by({0, 0, angles[2]}) * rotation_by({0, angles[1], 0}) * rotation_by({angles[0], 0, 0});
    solid = solid_on<double, 3>(Side::host);
    for (int a = 0; a < dimensions; ++a) {
        radius = std::hypot(radius, abs(solid.center[a]) + solid.half_size[a]);
    }

    volume = mass.volume;
    for (int a = 0; a < 3; ++a) {
        inertia[a] = vec<double, 3>(mass.inertia[a]);
    }
    if (is_free() && dimensions == 2) {
        inverse_inertia[2][2] = 1 / inertia[2][2];
    }
    for (int a = 0; is_free() && dimensions == 3 && a < 3; ++a) {
        const Point cofactors = cross(inertia[(a + 1) % 3], inertia[(a + 2) % 3]);
        inverse_inertia[a] = 1 / dot(inertia[a], cofactors) * cofactors;
    }

    if (std::holds_alternative<Sphere>(body.shape) && !body.hollow) {
        probes = {Point{}};
        probe_radius = solid.radius;
    } else if (!body.hollow) {
        probes = surface_points(solid, dimensions);
    }
}

double Rigid::top_speed() const {
    const auto length = [](const Triple& vector) { return sqrt(norm_squared(vec<double, 3>(vector))); };
    const double arm = (radius + sqrt(norm_squared(start - pivot))) * degree;
    return length(body.velocity) + arm * length(triple_of(body.spin)) +
           2 * pi / body.period.value_or(1) * (length(body.stroke) + arm * length(triple_of(body.swing)));
}

} // namespace krene
