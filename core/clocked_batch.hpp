#pragma once

#include <krene/core/clock.hpp>
#include <krene/core/parameters.hpp>
#include <krene/core/phases.hpp>

#include <memory>

namespace krene {

/// What any batch that steps through time has in common: its parameters, its clocks, and a log of the steps taken.
class ClockedBatch : public Batch {
public:
    /// Steps are adaptive unless one is fixed.
    ClockedBatch(int worlds, double end, std::optional<double> fixed_step);

    [[nodiscard]] int worlds() const final { return static_cast<int>(clocks_.size()); }
    [[nodiscard]] int controls() const override { return 0; }

    [[nodiscard]] std::vector<Parameter> parameters() const final { return parameters_.list(); }
    [[nodiscard]] std::vector<double> parameter(std::string_view name, int world) const final;
    void set_parameter(std::string_view name, int world, std::span<const double> values) final;

    [[nodiscard]] std::optional<std::int64_t> step_count() const final;
    void freeze_steps(bool frozen) final { frozen_ = frozen && !last_whole_run_.empty(); }

    void start() final;
    void step(Slots slots, std::span<const double> controls) final;
    [[nodiscard]] bool finished() const final;
    [[nodiscard]] std::vector<double> times() const final { return log_.back().times; }

    void replay(std::int64_t step, Slots slots) final;
    std::vector<double> reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) final;

    /// A step that is not logged, for a run that will never be reversed.
    void step_toward(double target, Slots slots, std::span<const double> controls);

    [[nodiscard]] const Clock& clock(int world) const { return clocks_[world]; }
    [[nodiscard]] const std::vector<PhaseTime>& phase_times() const { return phases_.times(); }
    void count_costs(bool counts) { phases_.count_costs(counts); }

    /// Of the first world, after the last step.
    [[nodiscard]] virtual std::int64_t particles() const = 0;
    virtual void snapshot(Frame& frame) = 0;
    virtual void touch(const Touch& /*hand*/) {}
    virtual void snapshot_bodies(Frame& /*frame*/) {}
    [[nodiscard]] virtual Traffic traffic() const { return {}; }

    /// Saves or loads a single world, as the last step left it in `state`.
    void keep(Archive& archive, int state) {
        clocks_[0].keep(archive);
        keep_state(archive, state);
    }

protected:
    /// All that it takes to repeat a step. The vectors are by world.
    struct Step {
        std::int64_t number = 0;
        std::vector<double> lengths;
        std::vector<double> times; ///< At its end.
        std::vector<double> controls;
    };

    /// Reads the parameters, writes state 0 and forgets the gradients.
    virtual void begin() = 0;
    [[nodiscard]] virtual double longest_stable_step(int world) const = 0;
    virtual void keep_state(Archive& archive, int state) = 0;

    /// Does what a step and its reverse both need first, such as sorting. One of the next two follows.
    virtual void prepare(const Step& step, Slots slots) = 0;
    virtual void advance(const Step& step, Slots slots) = 0;
    virtual std::vector<double> step_back(const Step& step, Slots slots, std::span<const double> by_probes) = 0;

    /// Looks over a step that is taken for the first time. Throws RunError if a world has blown up.
    virtual void inspect(const Step& step, Slots slots) = 0;

    [[nodiscard]] Parameters& settings() { return parameters_; }
    [[nodiscard]] const Parameters& settings() const { return parameters_; }
    [[nodiscard]] Phases& phases() { return phases_; }

private:
    /// Without a target it heads for the end, and a world that has arrived waits there.
    Step take_next(std::optional<double> target, Slots slots, std::span<const double> controls);

    double end_;
    Clock fresh_clock_;
    std::vector<Clock> clocks_;
    Parameters parameters_;
    Phases phases_;
    std::vector<Step> log_;
    std::vector<Step> last_whole_run_;
    bool frozen_ = false;
};

/// A batch of one world, as a model.
template <class Interface = Model, class World = ClockedBatch>
class OneWorld : public Interface {
public:
    explicit OneWorld(std::unique_ptr<World> batch) : world_(std::move(batch)), controls_(world_->controls()) {
        world_->start();
        world_->step(slots_, controls_);
    }

    void step(double target) final {
        std::swap(slots_.from, slots_.to);
        loaded_probes_.reset();
        world_->step_toward(target, slots_, controls_);
    }

    [[nodiscard]] bool reached(double target) const final { return world_->clock(0).reached(target); }
    [[nodiscard]] double time() const final { return world_->clock(0).time(); }
    [[nodiscard]] std::int64_t steps() const final { return world_->clock(0).steps(); }
    [[nodiscard]] std::int64_t particles() const final { return world_->particles(); }
    [[nodiscard]] std::vector<std::string> probe_columns() const final { return world_->probe_columns(); }
    [[nodiscard]] std::vector<double> sample_probes() final {
        return loaded_probes_ ? *loaded_probes_ : world_->sample_probes();
    }
    [[nodiscard]] int controls() const final { return world_->controls(); }
    void set_controls(std::span<const double> values) final { controls_.assign(values.begin(), values.end()); }
    void touch(const Touch& hand) override { world_->touch(hand); }
    [[nodiscard]] std::vector<PhaseTime> phase_times() const final { return world_->phase_times(); }
    void count_costs(bool counts) final { world_->count_costs(counts); }
    [[nodiscard]] Traffic traffic() const final { return world_->traffic(); }

    /// Probes may read what a step finds on its way, which is not saved, so their values are.
    void keep(Archive& archive) override {
        std::vector<double> probes = archive.is_loading() ? std::vector<double>() : sample_probes();
        archive("probes", probes);
        archive.fixed("controls", controls_.data(), controls_.size());
        world_->keep(archive, slots_.to);
        if (archive.is_loading()) {
            loaded_probes_ = probes;
        }
    }

    void snapshot(Frame& frame) final { snapshot_series(0, frame); }

    /// The second series is the bodies.
    void snapshot_series(int series, Frame& frame) final {
        frame.time = time();
        series == 0 ? world_->snapshot(frame) : world_->snapshot_bodies(frame);
    }

protected:
    [[nodiscard]] World& world() const { return *world_; }

private:
    std::unique_ptr<World> world_;
    Batch::Slots slots_;
    std::vector<double> controls_;
    std::optional<std::vector<double>> loaded_probes_;
};

} // namespace krene
