#include <krene/core/in_turn.hpp>

#include <krene/core/error.hpp>

#include <algorithm>

namespace krene {

namespace {

class InTurn final : public Batch {
public:
    explicit InTurn(std::vector<std::unique_ptr<Batch>> worlds) : worlds_(std::move(worlds)) {}

    [[nodiscard]] int worlds() const override { return static_cast<int>(worlds_.size()); }
    [[nodiscard]] int controls() const override { return at(0).controls(); }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return at(0).probe_columns(); }
    [[nodiscard]] std::vector<Parameter> parameters() const override { return at(0).parameters(); }
    [[nodiscard]] std::optional<std::int64_t> step_count() const override { return at(0).step_count(); }

    [[nodiscard]] std::vector<double> parameter(std::string_view name, int world) const override {
        return at(world).parameter(name, 0);
    }

    void set_parameter(std::string_view name, int world, std::span<const double> values) override {
        at(world).set_parameter(name, 0, values);
    }

    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override {
        return at(world).gradient(name, 0);
    }

    [[nodiscard]] Footprint footprint() const override {
        const auto [fixed, per_state, per_record] = at(0).footprint();
        return {fixed * worlds(), per_state * worlds(), per_record * worlds()};
    }

    void allocate(int states, int records) override {
        for_each([&](int world) { at(world).allocate(states, records); });
    }

    void freeze_steps(bool frozen) override {
        for_each([&](int world) { at(world).freeze_steps(frozen); });
    }

    void start() override {
        for_each([&](int world) { at(world).start(); });
    }

    void step(Slots slots, std::span<const double> values) override {
        for_each([&](int world) { at(world).step(slots, share(values, world)); });
    }

    void replay(std::int64_t step, Slots slots) override {
        for_each([&](int world) { at(world).replay(step, slots); });
    }

    [[nodiscard]] bool finished() const override {
        return std::all_of(worlds_.begin(), worlds_.end(), [](const auto& world) { return world->finished(); });
    }

    [[nodiscard]] std::vector<double> times() const override {
        return collect([&](int world) { return at(world).times(); });
    }

    [[nodiscard]] std::vector<double> sample_probes() override {
        return collect([&](int world) { return at(world).sample_probes(); });
    }

    std::vector<double> reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) override {
        return collect([&](int world) { return at(world).reverse(step, slots, share(by_probes, world)); });
    }

private:
    [[nodiscard]] Batch& at(int world) const {
        if (world < 0 || world >= worlds()) {
            throw InputError("there is no world " + std::to_string(world) + " in this batch");
        }
        return *worlds_[world];
    }

    [[nodiscard]] std::span<const double> share(std::span<const double> values, int world) const {
        return values.subspan(world * values.size() / worlds(), values.size() / worlds());
    }

    void for_each(const std::function<void(int)>& visit) const {
        for (int world = 0; world < worlds(); ++world) {
            visit(world);
        }
    }

    [[nodiscard]] std::vector<double> collect(const std::function<std::vector<double>(int)>& values_of) const {
        std::vector<double> all;
        for_each([&](int world) {
            const std::vector<double> own = values_of(world);
            all.insert(all.end(), own.begin(), own.end());
        });
        return all;
    }

    std::vector<std::unique_ptr<Batch>> worlds_;
};

} // namespace

std::unique_ptr<Batch> in_turn(int worlds, const std::function<std::unique_ptr<Batch>()>& make_world) {
    std::vector<std::unique_ptr<Batch>> each(worlds);
    std::generate(each.begin(), each.end(), make_world);
    return std::make_unique<InTurn>(std::move(each));
}

} // namespace krene
