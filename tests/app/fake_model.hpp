#pragma once

#include <krene/core/model.hpp>

#include <functional>
#include <utility>

namespace krene::test {

/// Takes steps of 1/8 s. Every coordinate of its particles is the time, and its probe is twice that.
class FakeModel final : public Model {
public:
    using Hook = std::function<void(std::int64_t step)>;

    FakeModel(std::int64_t particles, Hook before_step) : particles_(particles), before_step_(std::move(before_step)) {}

    void step(double /*target*/) override {
        before_step_(steps_ + 1);
        ++steps_;
    }

    [[nodiscard]] bool reached(double target) const override { return time() + (time_step / 2) >= target; }
    [[nodiscard]] double time() const override { return static_cast<double>(steps_) * time_step; }
    [[nodiscard]] std::int64_t steps() const override { return steps_; }
    [[nodiscard]] std::int64_t particles() const override { return particles_; }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return {"twice"}; }
    [[nodiscard]] std::vector<double> sample_probes() override { return {2 * time()}; }
    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return {{.name = "forces", .seconds = 3}}; }

    void keep(Archive& archive) override { archive("steps", steps_); }

    void snapshot(Frame& frame) override {
        frame.time = time();
        frame.points.name = "points";
        frame.points.components = 3;
        std::get<std::vector<float>>(frame.points.values).assign(3 * particles_, static_cast<float>(time()));
    }

    /// Series k lies at the time plus k.
    void snapshot_series(int series, Frame& frame) override {
        snapshot(frame);
        for (float& coordinate : std::get<std::vector<float>>(frame.points.values)) {
            coordinate += static_cast<float>(series);
        }
    }

private:
    static constexpr double time_step = 0.125;

    std::int64_t particles_;
    Hook before_step_;
    std::int64_t steps_ = 0;
};

} // namespace krene::test
