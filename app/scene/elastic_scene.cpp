#include <krene/app/scene/elastic_scene.hpp>

namespace krene::app {
namespace {

using namespace elastic;

const Keys::Names material_names{"neo_hookean", "st_venant_kirchhoff"};

void declare_selection(Keys& keys, Selection& selection) {
    keys.optional("group", selection.group);
    keys.optional_table("box", selection.box, declare_box);
    keys.optional_table("sphere", selection.sphere, declare_sphere);
    keys.optional_table("cylinder", selection.cylinder, declare_cylinder);
}

void declare_body(Keys& keys, Body& body) {
    keys.optional("scale", body.scale);
    keys.optional("spacing", body.spacing);
    keys.optional("order", body.order);
    keys.choice("material", body.material, material_names);
    keys.choice("plane", body.plane, {"strain", "stress"});
    keys.required("young", body.young);
    keys.optional("poisson", body.poisson);
    keys.optional("density", body.density);
    keys.optional("damping", body.damping);
    keys.optional("velocity", body.velocity);
    keys.optional_table("box", body.box, declare_box);
    keys.list("part", body.parts, [](Keys& inner, Part& part) { declare_shape(inner, part.shape); });
}

void declare_region(Keys& keys, Region& region) {
    keys.choice("material", region.material, material_names);
    keys.optional("young", region.young);
    keys.optional("poisson", region.poisson);
    keys.optional("density", region.density);
    declare_selection(keys, region);
}

void declare_pin(Keys& keys, Pin& pin) {
    keys.optional("displacement", pin.displacement);
    keys.optional("axes", pin.axes);
    declare_selection(keys, pin);
}

void declare_loads(Keys& scene, Definition& definition) {
    scene.list("load", definition.loads, [](Keys& keys, Load& load) {
        keys.required("at", load.at);
        keys.required("force", load.force);
    });
    scene.list("traction", definition.tractions, [](Keys& keys, Traction& traction) {
        keys.required("stress", traction.stress);
        declare_selection(keys, traction);
    });
    scene.list("spring", definition.springs, [](Keys& keys, Spring& spring) {
        keys.required("from", spring.from);
        keys.optional("to", spring.to);
        keys.optional("anchor", spring.anchor);
        keys.required("stiffness", spring.stiffness);
        keys.optional("rest_length", spring.rest_length);
    });
    scene.list("muscle", definition.muscles, [](Keys& keys, Muscle& muscle) {
        keys.required("direction", muscle.direction);
        keys.required("stress", muscle.stress);
        keys.optional("activation", muscle.activation);
        declare_selection(keys, muscle);
    });
    scene.list("collider", definition.colliders, [](Keys& keys, Collider& collider) {
        keys.optional("stiffness", collider.stiffness);
        keys.optional_table("plane", collider.plane, [](Keys& inner, HalfSpace& plane) {
            inner.required("point", plane.point);
            inner.required("normal", plane.normal);
        });
        keys.optional_table("sphere", collider.sphere, declare_sphere);
    });
    scene.list("actuation", definition.actuations, [](Keys& keys, Actuation& actuation) {
        keys.required("parameter", actuation.parameter);
        keys.required("min", actuation.min);
        keys.required("max", actuation.max);
    });
}

void declare_reduce(Keys& keys, ElasticScene::Reduce& reduce) {
    keys.choice("basis", reduce.basis, reduced::basis_names);
    keys.optional("modes", reduce.modes);
    keys.optional("cubature_tolerance", reduce.cubature_tolerance);
    keys.optional("tests", reduce.tests);
    keys.optional("compare", reduce.compare);
    keys.optional("snapshots", reduce.snapshots);
    keys.optional("snapshot_share", reduce.snapshot_share);
    keys.optional("frames", reduce.frame_files);
    keys.optional("file", reduce.file);
    keys.optional("tolerance", reduce.tolerance);
    keys.list("snapshot_pin", reduce.snapshot_pins, declare_pin);
}

} // namespace

void ElasticScene::declare(Keys& scene) {
    std::string model = "elastic";
    std::size_t precision = 0;
    scene.required("model", model);
    scene.dimensions(definition.dimensions, mesh_file ? "" : "body.box.min");
    scene.choice("precision", precision, {"double"});
    scene.optional("gravity", definition.gravity);
    scene.table("body", [&](Keys& keys) {
        keys.optional("mesh", mesh_file);
        declare_body(keys, definition.body);
    });
    scene.list("region", definition.regions, declare_region);
    scene.list("pin", definition.pins, declare_pin);
    declare_loads(scene, definition);
    scene.list("probe", definition.probes, [](Keys& keys, Probe& probe) {
        keys.required("name", probe.name);
        keys.choice("kind", probe.kind, {"displacement", "position", "center"});
        keys.optional("at", probe.at);
    });
    scene.table("solver", [&](Keys& keys) {
        keys.choice("linear", definition.solver.linear, {"cholesky", "conjugate_gradients"});
        keys.optional("tolerance", definition.solver.tolerance);
        keys.optional("load_steps", definition.solver.load_steps);
    });
    scene.optional_table("time", definition.time, [](Keys& keys, Time& time) {
        keys.required("end", time.end);
        keys.optional("step", time.step);
    });
    declare_output(scene, output);
    scene.optional_table("reduce", reduce, declare_reduce);
    training.declare(scene);
}

} // namespace krene::app
