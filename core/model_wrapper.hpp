#pragma once

#include <krene/core/model.hpp>

#include <memory>

namespace krene {

/// A model that is another in all that it does not override.
class ModelWrapper : public Model {
public:
    explicit ModelWrapper(std::unique_ptr<Model> model) : model_(std::move(model)) {}

    void step(double target) override { model_->step(target); }
    [[nodiscard]] bool reached(double target) const override { return model_->reached(target); }
    [[nodiscard]] double time() const override { return model_->time(); }
    [[nodiscard]] std::int64_t steps() const override { return model_->steps(); }
    [[nodiscard]] std::int64_t particles() const override { return model_->particles(); }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return model_->probe_columns(); }
    [[nodiscard]] std::vector<double> sample_probes() override { return model_->sample_probes(); }
    [[nodiscard]] int controls() const override { return model_->controls(); }
    void set_controls(std::span<const double> values) override { model_->set_controls(values); }
    void touch(const Touch& hand) override { model_->touch(hand); }
    void snapshot(Frame& frame) override { model_->snapshot(frame); }
    void snapshot_series(int series, Frame& frame) override { model_->snapshot_series(series, frame); }
    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return model_->phase_times(); }
    void count_costs(bool counts) override { model_->count_costs(counts); }
    [[nodiscard]] Traffic traffic() const override { return model_->traffic(); }
    void keep(Archive& archive) override { model_->keep(archive); }

private:
    std::unique_ptr<Model> model_;
};

} // namespace krene
