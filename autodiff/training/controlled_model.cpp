#include <krene/autodiff/training/controlled_model.hpp>

#include <optional>
#include <utility>

namespace krene {
namespace {

class ControlledModel final : public Model {
public:
    ControlledModel(std::unique_ptr<Model> model, Controller controller, std::vector<double> target)
        : model_(std::move(model)), controller_(std::move(controller)), target_(std::move(target)),
          columns_(model_->probe_columns(), target_.size()), senses_(controller_, columns_, model_->controls()) {}

    void step(double target) override {
        if (steps() == 0 || !senses_.is_steady()) {
            Trace present(columns_.size());
            present.append(time(), sample_probes(), target_);
            std::vector<double> inputs;
            senses_.append_inputs(present[0], inputs);
            model_->set_controls(controller_.network.evaluate(inputs));
        }
        probes_.reset();
        model_->step(target);
    }

    /// Once a step, though both the controller and the caller ask.
    [[nodiscard]] std::vector<double> sample_probes() override {
        if (!probes_) {
            probes_ = model_->sample_probes();
        }
        return *probes_;
    }

    [[nodiscard]] bool reached(double target) const override { return model_->reached(target); }
    [[nodiscard]] double time() const override { return model_->time(); }
    [[nodiscard]] std::int64_t steps() const override { return model_->steps(); }
    [[nodiscard]] std::int64_t particles() const override { return model_->particles(); }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return model_->probe_columns(); }
    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return model_->phase_times(); }
    void snapshot(Frame& frame) override { model_->snapshot(frame); }
    void snapshot_series(int series, Frame& frame) override { model_->snapshot_series(series, frame); }

private:
    std::unique_ptr<Model> model_;
    Controller controller_;
    std::vector<double> target_;
    ObservedColumns columns_;
    Senses senses_;
    std::optional<std::vector<double>> probes_;
};

} // namespace

std::unique_ptr<Model> with_controller(std::unique_ptr<Model> model, Controller controller,
                                       std::vector<double> target) {
    return std::make_unique<ControlledModel>(std::move(model), std::move(controller), std::move(target));
}

} // namespace krene
