#include <krene/tests/autodiff/training/toy.hpp>

#include <krene/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace krene::test {
namespace {

void require(bool holds, const char* rule) {
    if (!holds) {
        throw std::logic_error(rule);
    }
}

class ToyModel final : public Model {
public:
    explicit ToyModel(int steps) : toy_(1, steps) {
        toy_.start();
        toy_.step({}, control_);
    }

    void step(double /*target*/) override {
        ++steps_;
        toy_.step({.from = steps_ % 2, .to = 1 - (steps_ % 2)}, control_);
    }

    [[nodiscard]] bool reached(double /*target*/) const override { return toy_.finished(); }
    [[nodiscard]] double time() const override { return toy_.times()[0]; }
    [[nodiscard]] std::int64_t steps() const override { return steps_; }
    [[nodiscard]] std::int64_t particles() const override { return 1; }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return toy_.probe_columns(); }
    [[nodiscard]] std::vector<double> sample_probes() override { return toy_.sample_probes(); }
    [[nodiscard]] int controls() const override { return 1; }
    void set_controls(std::span<const double> values) override { control_[0] = values[0]; }
    void snapshot(Frame& /*frame*/) override {}
    void keep(Archive& /*archive*/) override { throw RunError("the toy has no restarts"); }
    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return {}; }

private:
    Toy toy_;
    int steps_ = 0;
    std::vector<double> control_{0.0};
};

} // namespace

Toy::Toy(int worlds, int steps, bool adaptive) : steps_(steps), adaptive_(adaptive), worlds_(worlds) {}

std::vector<Batch::Parameter> Toy::parameters() const {
    return {{"drag", 1, true}, {"start", 1, false}, {target_parameter, 1, false}};
}

std::vector<double> Toy::parameter(std::string_view name, int world) const {
    return worlds_.at(world).values.at(std::string(name));
}

void Toy::set_parameter(std::string_view name, int world, std::span<const double> values) {
    if (name == "drag" && values[0] < 0) {
        throw InputError("drag", "is negative");
    }
    worlds_.at(world).values.at(std::string(name)).assign(values.begin(), values.end());
}

void Toy::allocate(int states, int records) {
    ++calls.allocations;
    states_.assign(states, {});
    records_.assign(records, -1);
}

std::optional<std::int64_t> Toy::step_count() const {
    if (frozen_) {
        return worlds_[0].frozen_lengths.size();
    }
    return adaptive_ ? std::nullopt : std::optional(steps_);
}

void Toy::freeze_steps(bool frozen) {
    frozen_ = frozen;
    for (World& world : worlds_) {
        world.frozen_lengths = world.lengths;
    }
}

void Toy::start() {
    std::ranges::fill(states_, State{});
    std::ranges::fill(records_, -1);
    states_[0].next_step = 0;
    for (World& world : worlds_) {
        world = {
            world.values, {{"drag", {0}}, {"start", {0}}, {target_parameter, {0}}}, 0, 0, {}, world.frozen_lengths, {}};
        states_[0].x.push_back(world.values["start"][0]);
    }
}

void Toy::step(Slots slots, std::span<const double> controls) {
    const std::int64_t step = std::ssize(worlds_[0].lengths);
    require(step == 0 || !finished(), "a step past the end");
    for (std::size_t w = 0; w < worlds_.size(); ++w) {
        World& world = worlds_[w];
        if (std::abs(controls[w]) > speed_limit) {
            throw RunError("blown up");
        }
        double length = step == 0 ? 0 : 1.0 / (steps_ - 1);
        if (adaptive_) {
            length = std::min(length / (1 + std::abs(states_.at(slots.from).x.at(w))), 1 - world.time);
        }
        world.lengths.push_back(frozen_ ? world.frozen_lengths.at(step) : length);
        world.controls.push_back(controls[w]);
        world.time += world.lengths.back();
    }
    replay(step, slots);
    latest_ = slots.to;
    next_to_reverse_ = step;
}

bool Toy::finished() const {
    return std::ranges::all_of(worlds_, [](const World& world) { return world.time > 1 - 1e-9; });
}

std::vector<double> Toy::times() const {
    std::vector<double> result(worlds_.size());
    std::ranges::transform(worlds_, result.begin(), &World::time);
    return result;
}

std::vector<double> Toy::sample_probes() {
    std::vector<double> probes;
    for (std::size_t w = 0; w < worlds_.size(); ++w) {
        const double x = states_[latest_].x[w];
        probes.insert(probes.end(), {x, x - worlds_[w].values[target_parameter][0]});
    }
    return probes;
}

void Toy::replay(std::int64_t step, Slots slots) {
    require(slots.from != slots.to && states_.at(slots.from).next_step == step, "a step from the wrong state");
    State& next = states_.at(slots.to) = states_[slots.from];
    ++next.next_step;
    for (std::size_t w = 0; w < worlds_.size(); ++w) {
        World& world = worlds_[w];
        next.x[w] += world.lengths.at(step) * (world.controls[step] - (world.values["drag"][0] * next.x[w]));
    }
    ++(slots.record ? calls.recorded : calls.unrecorded);
    if (slots.record) {
        records_.at(*slots.record) = step;
    }
}

std::vector<double> Toy::reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) {
    require(finished() && step == next_to_reverse_--, "steps reversed out of order");
    require(states_.at(slots.from).next_step == step && states_.at(slots.to).next_step == step + 1 &&
                records_.at(slots.record.value()) == step,
            "a step reversed from slots that do not hold it");
    ++calls.reversed;
    std::vector<double> by_controls;
    for (std::size_t w = 0; w < worlds_.size(); ++w) {
        World& world = worlds_[w];
        const double length = world.lengths[step];
        world.by_x += by_probes[2 * w] + by_probes[(2 * w) + 1];
        world.by_values[target_parameter][0] -= by_probes[(2 * w) + 1];
        world.by_values["drag"][0] -= (1 + drag_error) * world.by_x * length * states_[slots.from].x[w];
        by_controls.push_back(world.by_x * length);
        world.by_x *= 1 - (length * world.values["drag"][0]);
        world.by_values["start"][0] = world.by_x;
    }
    return by_controls;
}

std::vector<double> Toy::gradient(std::string_view name, int world) const {
    require(next_to_reverse_ == -1, "a gradient before step 0 is reversed");
    return worlds_.at(world).by_values.at(std::string(name));
}

std::unique_ptr<Model> toy_model(int steps) {
    return std::make_unique<ToyModel>(steps);
}

Controller toy_controller(const std::vector<std::string>& inputs, std::uint64_t seed) {
    Controller controller{{}, {{static_cast<int>(inputs.size()), 5, 4, 1}, Activation::tanh, {}}};
    for (const std::string& input : inputs) {
        controller.inputs.push_back({.column = input, .min = -0.5, .max = 1});
    }
    std::mt19937_64 random(seed);
    controller.network.weights.resize(controller.network.offset(3));
    std::ranges::generate(controller.network.weights,
                          [&] { return std::uniform_real_distribution(-0.8, 0.8)(random); });
    return controller;
}

} // namespace krene::test
