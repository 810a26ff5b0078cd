#include <krene/physics/particles/checker.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/solid.hpp>
#include <krene/core/geometry/triangle_mesh.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace krene {

namespace {
constexpr std::array<char, 3> axis_names{'x', 'y', 'z'};
} // namespace

Checker::Checker(const Stage& stage) : stage_(stage) {
    require(stage.dimensions == 2 || stage.dimensions == 3, "dimensions", "must be 2 or 3");
}

void Checker::require(bool holds, const std::string& key, const std::string& cause) {
    if (!holds) {
        throw InputError(key, cause);
    }
}

void Checker::check_range(const std::string& key, double value, double low, double high) {
    if (std::isnan(value) || value < low || value > high) { // Not `require`, since a file brings millions of values.
        throw InputError(key, fmt::format("must be from {:g} to {:g}, not {}", low, high, value));
    }
}

void Checker::check_positive(const std::string& key, double value, double low) {
    require(value > 0, key, fmt::format("must be positive, not {}", value));
    check_range(key, value, low, largest);
}

void Checker::check_time(double end, std::optional<double> step) {
    check_positive("time.end", end, 1e-15);
    check_positive("time.step", step.value_or(1), 1e-15);
    require(step.value_or(0) <= end, "time.step", "is longer than the whole run");
}

void Checker::check_vector(const std::string& key, const Triple& vector) const {
    for (const double component : vector) {
        check_range(key, component, -largest, largest);
    }
    require(stage_.dimensions == 3 || vector[2] == 0, key, "has a z component in a 2D scene");
}

void Checker::check_direction(const std::string& key, const Triple& vector) const {
    check_vector(key, vector);
    require(norm_squared(vec<double, 3>(vector)) >= square(smallest), key, "has no length, and so no direction");
}

void Checker::check_box(const std::string& key, const Triple& min, const Triple& max) const {
    check_vector(key + ".min", min);
    check_vector(key + ".max", max);
    for (int a = 0; a < stage_.dimensions; ++a) {
        require(max[a] > min[a], key + ".max",
                fmt::format("must be above min, but along {} the size is {:g}", axis_names[a], max[a] - min[a]));
    }
}

void Checker::check_domain(const std::string& spacing_key, double spacing, double radius) {
    const Domain& domain = stage_.domain;
    require(stage_.dimensions == 3 || !domain.periodic[2], "domain.periodic", "has a z component in a 2D scene");
    check_box("domain", domain.min, domain.max);
    spacing_ = spacing;
    for (int a = 0; a < stage_.dimensions; ++a) {
        const double size = domain.max[a] - domain.min[a];
        require(size >= 2 * spacing, spacing_key,
                fmt::format("must be at most half of the domain, which is {:g} m along {}", size, axis_names[a]));
        require(!domain.periodic[a] || size >= 2 * radius, "domain.periodic",
                fmt::format("the period along {} is {:g} m, but must be at least two search radii, {:g} m",
                            axis_names[a], size, 2 * radius));
        // At these limits a float still resolves a hundredth of a spacing, and a strip's number fits 64 bits.
        require(size / spacing <= (stage_.precision == Precision::single ? 1e5 : 4e6), spacing_key,
                fmt::format("the domain is {:.3g} times this along {}, which is too many: the limit is 1e5 in single "
                            "precision and 4e6 in double, if the particles fit in memory",
                            size / spacing, axis_names[a]));
    }
}

void Checker::check_angles(const std::string& key, const std::optional<std::vector<double>>& angles) const {
    const bool flat = stage_.dimensions == 2;
    require(!angles || angles->size() == (flat ? 1U : 3U), key,
            flat ? "must be one number in 2D" : "must be three numbers in 3D");
    for (const double angle : angles.value_or(std::vector<double>())) {
        check_range(key, angle, -largest, largest);
    }
}

void Checker::check_mesh(const std::string& key, Mesh& mesh, ShapeUse use) const {
    require(mesh.surface != nullptr, key, "has no triangles");
    const Domain& domain = stage_.domain;
    const Box box = bounds(mesh.surface->mesh);
    const auto across = [](const Triple& min, const Triple& max) {
        return sqrt(norm_squared(vec<double, 3>(max) - vec<double, 3>(min)));
    };
    const double size = across(box.min, box.max);
    const double room = across(domain.min, domain.max);
    const std::string hint = "Scenes are in metres: for a file in millimetres set scale = 0.001, and for inches 0.0254";
    require(size <= 10 * room, key,
            fmt::format("{} is {:.4g} m across, but the domain is only {:.4g} m. {}", mesh.file, size, room, hint));
    require(
        size >= spacing_, key,
        fmt::format("{} is {:.4g} m across, but particles are {:.4g} m apart. {}", mesh.file, size, spacing_, hint));

    Box clip = box;
    for (int a = 0; a < stage_.dimensions; ++a) {
        const bool clips = !domain.periodic[a] && use < ShapeUse::body;
        if (clips) {
            require(box.max[a] >= domain.min[a] && box.min[a] <= domain.max[a], key,
                    fmt::format(
                        "{} lies outside the domain: along {} it runs from {:.6g} to {:.6g}. Move it with translate",
                        mesh.file, axis_names[a], box.min[a], box.max[a]));
        }
        clip.min[a] = (clips ? domain.min[a] : box.min[a]) - 4 * spacing_;
        clip.max[a] = (clips ? domain.max[a] : box.max[a]) + 4 * spacing_;
    }
    try {
        sample(mesh, stage_.dimensions, spacing_, use < ShapeUse::body ? std::optional(clip) : std::nullopt);
    } catch (const InputError& error) {
        throw InputError(key, mesh.file + ": " + error.what());
    }
    require(mesh.sampled->has_inside || use == ShapeUse::obstacle || use == ShapeUse::body, key,
            fmt::format(
                "{} has no clear inside, with {} open edges. It can be an obstacle or follow a path, but is no volume",
                mesh.file, mesh.surface->open_edges));
}

std::string Checker::check_shape(const std::string& owner, Shape& shape, ShapeUse use) const {
    if (auto* mesh = std::get_if<Mesh>(&shape)) {
        check_mesh(owner + ".mesh", *mesh, use);
        return owner + ".mesh";
    }
    if (const auto* box = std::get_if<Box>(&shape)) {
        check_box(owner + ".box", box->min, box->max);
        return owner + ".box";
    }
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        check_vector(owner + ".sphere.center", sphere->center);
        check_positive(owner + ".sphere.radius", sphere->radius);
        return owner + ".sphere";
    }
    const auto& cylinder = std::get<Cylinder>(shape);
    require(stage_.dimensions == 3, owner + ".cylinder", "needs three dimensions; in 2D a sphere is a disc");
    check_vector(owner + ".cylinder.from", cylinder.from);
    check_vector(owner + ".cylinder.to", cylinder.to);
    check_positive(owner + ".cylinder.radius", cylinder.radius);
    require(norm_squared(vec<double, 3>(cylinder.to) - vec<double, 3>(cylinder.from)) >= square(smallest),
            owner + ".cylinder.to", "is the same point as from, so the length is zero");
    return owner + ".cylinder";
}

void Checker::check_in_domain(const std::string& key, int axis, double coordinate) const {
    const Domain& domain = stage_.domain;
    const double tolerance = 1e-3 * spacing_;
    require(coordinate >= domain.min[axis] - tolerance && coordinate <= domain.max[axis] + tolerance, key,
            fmt::format("reaches {} = {:.12g}, outside the domain, which runs from {} to {}", axis_names[axis],
                        coordinate, domain.min[axis], domain.max[axis]));
}

void Checker::check_place(const std::string& key, const Triple& place) const {
    check_vector(key, place);
    for (int a = 0; a < stage_.dimensions; ++a) {
        check_in_domain(key, a, place[a]);
    }
}

void Checker::check_shape_inside(const std::string& owner, Shape& shape) const {
    const std::string key = check_shape(owner, shape, ShapeUse::volume);
    const auto* mesh = std::get_if<Mesh>(&shape);
    const auto solid = Solid<double, 3>::from(mesh != nullptr ? mesh->sampled->bounds : shape, {});
    for (int a = 0; a < stage_.dimensions; ++a) {
        check_in_domain(key, a, solid.center[a] - solid.half_size[a]);
        check_in_domain(key, a, solid.center[a] + solid.half_size[a]);
    }
}

void Checker::check_probe(const std::string& key, const Probe& probe) const {
    const bool is_distance = probe.kind == ProbeKind::distance || probe.kind == ProbeKind::farthest;
    require(probe.body.has_value() == (probe.kind >= ProbeKind::force), key + ".body",
            probe.body ? "only a force, torque or center probe has one" : "is missing");
    if (probe.id) {
        require(probe.kind == ProbeKind::position, key + ".id", "only a position probe follows a particle");
        require(!probe.at, key + ".id", "a probe has an id or a place, not both");
        require(*probe.id >= 0, key + ".id", "must not be negative");
    } else if (probe.kind >= ProbeKind::energy) {
        require(!probe.at, key + ".at", "this kind of probe takes no place");
    } else if (probe.at) {
        check_place(key + ".at", *probe.at);
    } else {
        require(is_distance && stage_.target, key + ".at",
                is_distance ? "is missing, and so is target.center" : "is missing");
    }
}

void Checker::check_probes(std::initializer_list<ProbeKind> model_kinds) const {
    if (stage_.target) {
        check_place("target.center", *stage_.target);
    }
    std::vector<std::string_view> kinds{"position", "distance", "farthest"};
    for (const ProbeKind kind : model_kinds) {
        kinds.push_back(probe_kind_names[static_cast<std::size_t>(kind)]);
    }
    std::set<std::string> columns{"time"};
    for (std::size_t k = 0; k < stage_.probes.size(); ++k) {
        const Probe& probe = stage_.probes[k];
        const std::string key = indexed_key("probe", k);
        require(!probe.name.empty(), key + ".name", "is empty");
        require(std::count(kinds.begin(), kinds.end(), probe_kind_names[static_cast<std::size_t>(probe.kind)]) > 0,
                key + ".kind", fmt::format("this model's probes are {}", fmt::join(kinds, ", ")));
        for (const std::string& column : columns_of(probe, stage_.dimensions)) {
            require(columns.insert(column).second, key + ".name",
                    fmt::format("the column \"{}\" is already taken", column));
        }
        check_probe(key, probe);
    }
}

void check_batch(int worlds, std::int64_t particles, std::int64_t bytes) {
    if (worlds < 1 || worlds * static_cast<double>(particles) > most_particles || worlds > available_memory() / bytes) {
        throw InputError(fmt::format("a batch of {} worlds, of {:.3g} MiB each, does not fit in memory", worlds,
                                     static_cast<double>(bytes) / 0x1p20));
    }
}

} // namespace krene
