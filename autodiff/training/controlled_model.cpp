#include <krene/autodiff/training/controlled_model.hpp>

#include <krene/core/model_wrapper.hpp>

#include <optional>
#include <utility>

namespace krene {
namespace {

class ControlledModel final : public ModelWrapper {
public:
    ControlledModel(std::unique_ptr<Model> model, Controller controller, std::vector<double> target)
        : ModelWrapper(std::move(model)), controller_(std::move(controller)), target_(std::move(target)),
          columns_(ModelWrapper::probe_columns(), target_.size()),
          senses_(controller_, columns_, ModelWrapper::controls()) {}

    void step(double target) override {
        if (!std::exchange(has_steered_, true) || !senses_.is_steady()) {
            Trace present(columns_.size());
            present.append(time(), sample_probes(), target_);
            std::vector<double> inputs;
            senses_.append_inputs(present[0], inputs);
            ModelWrapper::set_controls(controller_.network.evaluate(inputs));
        }
        probes_.reset();
        ModelWrapper::step(target);
    }

    /// Once a step, though both the controller and the caller ask.
    [[nodiscard]] std::vector<double> sample_probes() override {
        if (!probes_) {
            probes_ = ModelWrapper::sample_probes();
        }
        return *probes_;
    }

    void keep(Archive& archive) override {
        probes_.reset();
        ModelWrapper::keep(archive);
    }

private:
    Controller controller_;
    std::vector<double> target_;
    ObservedColumns columns_;
    Senses senses_;
    bool has_steered_ = false; ///< Controls that were loaded may be for another target.
    std::optional<std::vector<double>> probes_;
};

} // namespace

std::unique_ptr<Model> with_controller(std::unique_ptr<Model> model, Controller controller,
                                       std::vector<double> target) {
    return std::make_unique<ControlledModel>(std::move(model), std::move(controller), std::move(target));
}

} // namespace krene
