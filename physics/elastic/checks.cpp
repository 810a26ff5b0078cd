#include <krene/physics/elastic/checks.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/triples.hpp>
#include <krene/core/geometry/grid_mesh.hpp>
#include <krene/core/linear/cholesky.hpp>
#include <krene/core/runtime.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>

namespace krene::elastic {

using namespace triples;

namespace {

constexpr double largest = 1e18;

void check_size(const std::string& key, double value) {
    Checker::require(value > 0, key, fmt::format("must be positive, not {}", value));
    Checker::check_range(key, value, 1 / largest, largest);
}

void check_finite(const std::string& key, const Triple& vector) {
    for (const double component : vector) {
        Checker::check_range(key, component, -largest, largest);
    }
}

void check_material(const std::string& key, double young, double poisson, double density) {
    check_size(key + ".young", young);
    check_size(key + ".density", density);
    Checker::require(
        poisson > -1 && poisson < 0.5, key + ".poisson",
        fmt::format("must be above -1 and below 0.5, not {}. At 0.5 the body is infinitely stiff in volume; for "
                    "rubber use 0.499",
                    poisson));
}

void check_loads(const Checker& checker, Definition& definition) {
    checker.check_vector("gravity", definition.gravity);
    for (std::size_t k = 0; k < definition.pins.size(); ++k) {
        checker.check_vector(indexed_key("pin", k, "displacement"), definition.pins[k].displacement);
        Checker::require(std::count(definition.pins[k].axes.begin(),
                                    definition.pins[k].axes.begin() + definition.dimensions, true) > 0,
                         indexed_key("pin", k, "axes"), "holds no axis");
    }
    for (std::size_t k = 0; k < definition.loads.size(); ++k) {
        check_finite(indexed_key("load", k, "force"), definition.loads[k].force);
    }
    for (std::size_t k = 0; k < definition.tractions.size(); ++k) {
        check_finite(indexed_key("traction", k, "stress"), definition.tractions[k].stress);
    }
    for (std::size_t k = 0; k < definition.springs.size(); ++k) {
        const Spring& spring = definition.springs[k];
        Checker::require(spring.to.has_value() != spring.anchor.has_value(), indexed_key("spring", k),
                         "expected exactly one of to, anchor");
        checker.check_direction(indexed_key("spring", k), (spring.to ? *spring.to : *spring.anchor) - spring.from);
        check_size(indexed_key("spring", k, "stiffness"), spring.stiffness);
        Checker::check_range(indexed_key("spring", k, "rest_length"), spring.rest_length.value_or(0), 0, largest);
    }
    for (std::size_t k = 0; k < definition.muscles.size(); ++k) {
        checker.check_direction(indexed_key("muscle", k, "direction"), definition.muscles[k].direction);
        check_size(indexed_key("muscle", k, "stress"), definition.muscles[k].stress);
        Checker::check_range(indexed_key("muscle", k, "activation"), definition.muscles[k].activation, -1000, 1000);
    }
    for (std::size_t k = 0; k < definition.colliders.size(); ++k) {
        const auto& [plane, sphere, stiffness] = definition.colliders[k];
        Checker::require(plane.has_value() != sphere.has_value(), indexed_key("collider", k),
                         "expected exactly one of plane, sphere");
        checker.check_vector(indexed_key("collider", k), plane ? plane->point : sphere->center);
        plane ? checker.check_direction(indexed_key("collider", k, "plane.normal"), plane->normal)
              : check_size(indexed_key("collider", k, "sphere.radius"), sphere->radius);
        check_size(indexed_key("collider", k, "stiffness"), stiffness.value_or(1));
    }
}

void check_body(const Checker& checker, Definition& definition) {
    Body& body = definition.body;
    Checker::require((body.mesh != nullptr) != body.box.has_value(), "body", "expected exactly one of mesh, box");
    Checker::require(body.box.has_value() == body.spacing.has_value(), "body.spacing",
                     body.box ? "is missing, and a box needs it" : "is only for a box");
    Checker::require(body.box || body.parts.empty(), "body.part", "is only for a box");
    Checker::require(!body.mesh || body.mesh->dimensions == definition.dimensions, "dimensions",
                     "differs from the mesh's");
    Checker::require(!body.plane || definition.dimensions == 2, "body.plane", "is only for 2D");
    Checker::require(body.order == 1 || body.order == 2, "body.order", "must be 1 or 2");
    if (definition.dimensions == 2) {
        body.plane = body.plane.value_or(Plane::strain);
    }
    check_size("body.scale", body.scale);
    check_material("body", body.young, body.poisson, body.density);
    Checker::check_range("body.damping", body.damping, 0, largest);
    checker.check_vector("body.velocity", body.velocity);
    for (std::size_t k = 0; k < definition.regions.size(); ++k) {
        Region& region = definition.regions[k];
        region.material = region.material.value_or(body.material);
        region.young = region.young.value_or(body.young);
        region.poisson = region.poisson.value_or(body.poisson);
        region.density = region.density.value_or(body.density);
        check_material(indexed_key("region", k), *region.young, *region.poisson, *region.density);
    }
}

double unknowns_of(const Definition& definition, double elements) {
    return elements * (definition.dimensions == 2 ? 1 : 0.55) *
           (definition.body.order == 1 ? 1 : 1 << definition.dimensions);
}

void require_room(const Definition& definition, double elements, const char* key) {
    const double bytes = bytes_for(definition, elements, solver_for(definition, elements, false));
    const auto available = static_cast<double>(available_memory());
    Checker::require(
        bytes <= available && unknowns_of(definition, elements) <= 2e7, key,
        fmt::format("gives {:.3g} elements with {:.3g} unknowns, which need {:.3g} GiB of memory; the limit is "
                    "{:.3g} GiB and 2e7 unknowns",
                    elements, unknowns_of(definition, elements), bytes / 0x1p30, available / 0x1p30));
}

VolumeMesh meshed_box(const Checker& checker, Definition& definition) {
    const Body& body = definition.body;
    check_size("body.spacing", *body.spacing);
    checker.check_box("body.box", body.box->min, body.box->max);
    std::array<int, 3> cells{};
    double elements = definition.dimensions == 2 ? 2 : 6;
    for (int a = 0; a < definition.dimensions; ++a) {
        const double count = std::clamp(std::round((body.box->max[a] - body.box->min[a]) / *body.spacing), 1.0, 1e9);
        cells[a] = static_cast<int>(count);
        elements *= count;
    }
    Checker::require(elements <= 4e7, "body.spacing",
                     fmt::format("gives {:.3g} elements, and the limit is 4e7", elements));
    if (body.parts.empty()) {
        require_room(definition, elements, "body.spacing");
        return grid_mesh(definition.dimensions, *body.box, cells);
    }
    std::vector<Shape> shapes;
    for (const Part& part : body.parts) {
        Checker::require(!std::holds_alternative<Mesh>(part.shape), indexed_key("body.part", shapes.size()),
                         "must be a box, a sphere or a cylinder");
        shapes.push_back(part.shape);
    }
    try {
        return carved(grid_mesh(definition.dimensions, *body.box, cells), shapes);
    } catch (const InputError&) {
        throw InputError("body.part", "holds no element of the box");
    }
}

} // namespace

double bytes_for(const Definition& definition, double elements, LinearSolver solver) {
    const double n = unknowns_of(definition, elements);
    const double row = (definition.dimensions == 2 ? 14 : 45) * (definition.body.order == 1 ? 1 : 1.8);
    const double factor = definition.dimensions == 2 ? 6 * std::log2(n + 1) : 0.4 * row * std::cbrt(n);
    return n * (400 + 26 * row + (solver == LinearSolver::cholesky ? 16 * row + 8 * factor : 0));
}

/// A factor of n unknowns takes n^1.5 operations in 2D and n^2 in 3D. Iteration takes about n for each solve, and
/// several times as many for rubber.
LinearSolver solver_for(const Definition& definition, double elements, bool many_solves) {
    const auto is_rubber = [](const auto& part) { return part.poisson > 0.47; };
    const bool iterates_slowly = is_rubber(definition.body) || std::ranges::any_of(definition.regions, is_rubber);
    const double most = (definition.dimensions == 2          ? 3e6
                         : linear::Cholesky::is_supernodal() ? 30'000
                                                             : 4000) *
                        (many_solves ? 20 : 1) * (iterates_slowly ? 5 : 1) / (platform().device.empty() ? 1 : 4);
    const bool fits =
        bytes_for(definition, elements, LinearSolver::cholesky) < 0.5 * static_cast<double>(available_memory());
    return definition.solver.linear.value_or(
        unknowns_of(definition, elements) <= most && fits ? LinearSolver::cholesky : LinearSolver::conjugate_gradients);
}

VolumeMesh checked_mesh(Definition& definition) {
    Stage stage;
    stage.dimensions = definition.dimensions;
    const Checker checker(stage);
    check_body(checker, definition);
    check_loads(checker, definition);
    Checker::check_range("solver.tolerance", definition.solver.tolerance, 1e-13, 1e-3);
    Checker::check_range("solver.load_steps", definition.solver.load_steps, 1, 10'000);
    if (definition.time) {
        Checker::check_time(definition.time->end, definition.time->step);
    }
    VolumeMesh mesh = definition.body.mesh ? *definition.body.mesh : meshed_box(checker, definition);
    require_room(definition, mesh.elements(), "body");
    for (Triple& node : mesh.nodes) {
        node = definition.body.scale * node;
    }
    Checker::check_range("body.scale", diagonal(bounds(mesh)), 1e-9, 1e12);
    return with_order(std::move(mesh), definition.body.order);
}

} // namespace krene::elastic
