#pragma once

#include <krene/autodiff/training/trial.hpp>
#include <krene/core/batch.hpp>
#include <krene/core/model.hpp>

#include <limits>
#include <memory>

namespace krene::test {

/// A point that drifts: dx/dt = u - drag x, by Euler's method up to t = 1, from x = start. Its probes are x and
/// miss = x - target. It throws std::logic_error for any use of its slots that Batch does not allow.
class Toy final : public Batch {
public:
    struct Calls {
        std::int64_t unrecorded = 0;
        std::int64_t recorded = 0;
        std::int64_t reversed = 0;
        int allocations = 0;
    };

    static constexpr Footprint bytes{.fixed = 1000, .per_state = 10, .per_record = 30};

    /// `steps` includes step 0. Adaptive steps are shorter by 1 + |x|.
    Toy(int worlds, int steps, bool adaptive = false);

    Calls calls;
    double drag_error = 0;                                        ///< A relative fault in the adjoint.
    double speed_limit = std::numeric_limits<double>::infinity(); ///< A greater control blows up.

    [[nodiscard]] int worlds() const override { return static_cast<int>(worlds_.size()); }
    [[nodiscard]] int controls() const override { return 1; }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return {"x", "miss"}; }
    [[nodiscard]] std::vector<Parameter> parameters() const override;
    [[nodiscard]] std::vector<double> parameter(std::string_view name, int world) const override;
    void set_parameter(std::string_view name, int world, std::span<const double> values) override;
    void allocate(int states, int records) override;
    [[nodiscard]] Footprint footprint() const override { return bytes; }
    [[nodiscard]] std::optional<std::int64_t> step_count() const override;
    void freeze_steps(bool frozen) override;
    void start() override;
    void step(Slots slots, std::span<const double> controls) override;
    [[nodiscard]] bool finished() const override;
    [[nodiscard]] std::vector<double> times() const override;
    [[nodiscard]] std::vector<double> sample_probes() override;
    void replay(std::int64_t step, Slots slots) override;
    std::vector<double> reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) override;
    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override;

private:
    struct World {
        ParameterValues values{{"drag", {0.5}}, {"start", {0.25}}, {target_parameter, {1.0}}};
        ParameterValues by_values;
        double time = 0;
        double by_x = 0;
        std::vector<double> lengths;
        std::vector<double> frozen_lengths;
        std::vector<double> controls;
    };

    struct State {
        std::int64_t next_step = -1;
        std::vector<double> x;
    };

    int steps_;
    bool adaptive_;
    bool frozen_ = false;
    std::vector<World> worlds_;
    std::vector<State> states_{2};
    std::vector<std::int64_t> records_; ///< The step that each is of.
    int latest_ = 0;
    std::int64_t next_to_reverse_ = -1;
};

/// A toy of one world behind the other interface.
std::unique_ptr<Model> toy_model(int steps);

/// A controller of the toy in which every weight matters.
Controller toy_controller(const std::vector<std::string>& inputs, std::uint64_t seed);

} // namespace krene::test
