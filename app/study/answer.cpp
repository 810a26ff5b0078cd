#include <krene/app/study/answer.hpp>

#include <krene/core/random.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace krene::app::study {
namespace {

std::vector<double> sketch_of(Model& model, const Ranks& ranks) {
    Frame frame;
    model.snapshot(frame);
    const auto field = [&](const char* name) { return std::ranges::find(frame.fields, name, &FrameField::name); };
    const auto& ids = std::get<std::vector<std::int64_t>>(field("id")->values);
    const RandomStream random(0, 0);
    std::vector<double> sketch(128);
    const auto add = [&](const auto& velocities) {
        for (std::size_t k = 0; k < velocities.size(); ++k) {
            const std::uint64_t bits = random.bits(3 * ids[k / 3] + k % 3);
            sketch[bits / 2 % sketch.size()] += (bits % 2 == 0 ? 1 : -1) * static_cast<double>(velocities[k]);
        }
    };
    std::visit(add, field("velocity")->values);
    ranks.sum(sketch);
    return sketch;
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        sum += (a[k] - b[k]) * (a[k] - b[k]);
    }
    return std::sqrt(sum);
}

} // namespace

double Answer::distance_to(const Answer& other) const {
    return sketch.size() == other.sketch.size() ? distance(sketch, other.sketch) / scale
                                                : std::numeric_limits<double>::infinity();
}

double take_steps(Model& model, int steps) {
    double particle_steps = 0;
    for (int step = 0; step < steps; ++step) {
        model.step(std::numeric_limits<double>::infinity());
        particle_steps += static_cast<double>(model.particles());
    }
    return particle_steps;
}

Answer step_to_answer(Model& model, const Ranks& ranks, int steps, double top_speed) {
    const std::vector<double> before = sketch_of(model, ranks);
    take_steps(model, steps);
    const std::vector<double> after = sketch_of(model, ranks);
    const double at_rest = 1e-3 * top_speed * std::sqrt(static_cast<double>(model.particles()) + 1);
    return {after, std::max(distance(before, after), at_rest)};
}

} // namespace krene::app::study
