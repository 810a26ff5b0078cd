#pragma once

#include <krene/app/commands.hpp>
#include <krene/app/simulation.hpp>

namespace krene::app {

/// A scene, with the values that sliders and the mouse have changed. They are overrides like those of `--set`, so
/// defaults follow them and the same checks apply.
class Tuning {
public:
    /// Throws InputError.
    explicit Tuning(const Options& options);

    [[nodiscard]] const Simulation& simulation() const { return simulation_; }

    /// With their ranges as at first.
    [[nodiscard]] std::vector<Knob> knobs() const;

    void turn(std::size_t knob, double value);
    void shift(const std::vector<std::string>& anchors, const Triple& by);
    void restore_defaults() { wanted_.clear(); }

    /// Accepts the changes so far, if the scene's checks and then `use` do. Otherwise it forgets them, and throws.
    void apply(const std::function<void(const Simulation&)>& use);

    /// Takes the changes so far as ones that the running model already has.
    void settle() { accepted_ = wanted_; }

private:
    [[nodiscard]] Simulation prepared() const;
    std::vector<double>& wanted(const std::string& key);

    std::string file_;
    std::string text_;
    std::vector<std::string> overrides_;
    SceneValues wanted_;
    SceneValues accepted_;
    Simulation simulation_;
    std::vector<Knob> knobs_;
};

} // namespace krene::app
