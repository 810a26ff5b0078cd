#include <krene/app/scene/common_keys.hpp>

namespace krene::app {
namespace {

void declare(Keys& keys, Box& box) {
    declare_box(keys, box);
}

void declare(Keys& keys, Sphere& sphere) {
    declare_sphere(keys, sphere);
}

void declare(Keys& keys, Cylinder& cylinder) {
    declare_cylinder(keys, cylinder);
}

void declare(Keys& keys, Mesh& mesh) {
    keys.required("file", mesh.file);
    keys.optional("scale", mesh.scale);
    keys.optional("rotate", mesh.rotate);
    keys.optional("translate", mesh.translate);
}

} // namespace

void declare_output(Keys& scene, Output& output, bool has_particles, bool is_fluid) {
    scene.table("output", [&](Keys& keys) {
        keys.optional("interval", output.interval);
        if (has_particles) {
            keys.optional("fields", output.fields);
            keys.optional("thin", output.thin);
        }
        if (is_fluid) {
            keys.optional("surface", output.surface);
        }
    });
}

void declare_box(Keys& keys, Box& box) {
    keys.required("min", box.min);
    keys.required("max", box.max);
}

void declare_sphere(Keys& keys, Sphere& sphere) {
    keys.required("center", sphere.center);
    keys.required("radius", sphere.radius);
}

void declare_cylinder(Keys& keys, Cylinder& cylinder) {
    keys.required("from", cylinder.from);
    keys.required("to", cylinder.to);
    keys.required("radius", cylinder.radius);
}

void declare_shape(Keys& keys, Shape& shape) {
    const std::array<Shape, std::variant_size_v<Shape>> blanks{Box{}, Sphere{}, Cylinder{}, Mesh{}};
    std::size_t kind = shape.index();
    keys.one_table_of({"box", "sphere", "cylinder", "mesh"}, kind, [&](Keys& inner) {
        if (kind != shape.index()) {
            shape = blanks.at(kind);
        }
        std::visit([&](auto& alternative) { declare(inner, alternative); }, shape);
    });
}

} // namespace krene::app
