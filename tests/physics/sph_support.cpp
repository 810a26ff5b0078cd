#include <krene/tests/physics/sph_support.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace krene::test {

namespace {

std::vector<double> doubles(const FrameField& field) {
    return std::visit([](const auto& values) { return std::vector<double>(values.begin(), values.end()); },
                      field.values);
}

std::vector<double> doubles(const Frame& frame, const std::string& name) {
    return doubles(*std::ranges::find(frame.fields, name, &FrameField::name));
}

} // namespace

std::vector<Shown> particles_of(Model& model) {
    Frame frame;
    model.snapshot(frame);
    const auto ids = doubles(frame, "id");
    const auto x = doubles(frame.points);
    const auto v = doubles(frame, "velocity");
    const auto density = doubles(frame, "density");
    const auto pressure = doubles(frame, "pressure");
    std::vector<Shown> particles(ids.size());
    std::vector<bool> seen(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const auto id = static_cast<std::size_t>(ids[i]);
        if (seen.at(id)) {
            throw std::logic_error("an id occurs twice");
        }
        seen[id] = true;
        particles[id] = {
            {x[3 * i], x[3 * i + 1], x[3 * i + 2]}, {v[3 * i], v[3 * i + 1], v[3 * i + 2]}, density[i], pressure[i]};
    }
    return particles;
}

Frame frame_of(const std::vector<Shown>& particles) {
    std::vector<double> x;
    std::vector<double> v;
    std::vector<double> density;
    for (const Shown& particle : particles) {
        x.insert(x.end(), particle.position.begin(), particle.position.end());
        v.insert(v.end(), particle.velocity.begin(), particle.velocity.end());
        density.push_back(particle.density);
    }
    return {0, {"points", 3, x}, {{"velocity", 3, v}, {"density", 1, density}}};
}

void run_until(Model& model, double time) {
    while (!model.reached(time)) {
        model.step(time);
    }
}

std::vector<Shown> simulate(const sph::Definition& definition) {
    const auto model = sph::make_model(definition);
    run_until(*model, definition.time.end);
    return particles_of(*model);
}

sph::Definition small_dam_break(int dimensions) {
    const auto place = [&](double x, double height) {
        return dimensions == 2 ? Triple{x, height, 0} : Triple{x, 0.12, height};
    };
    sph::Definition definition;
    definition.dimensions = dimensions;
    definition.gravity[dimensions - 1] = -9.81;
    definition.domain.max = place(0.4, 0.3);
    definition.sph.spacing = dimensions == 2 ? 0.01 : 0.02;
    definition.fluids = {{Box{{}, place(0.2, 0.2)}}};
    definition.time.end = 0.2;
    return definition;
}

double greatest_difference(const std::vector<Shown>& a, const std::vector<Shown>& b, Triple Shown::* member) {
    double greatest = a.size() == b.size() ? 0 : INFINITY;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        const Triple& p = a[i].*member;
        const Triple& q = b[i].*member;
        const double difference = std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]);
        greatest = std::isnan(difference) ? INFINITY : std::max(greatest, difference);
    }
    return greatest;
}

} // namespace krene::test
