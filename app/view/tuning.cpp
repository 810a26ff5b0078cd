#include <krene/app/view/tuning.hpp>

#include <krene/app/models.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace krene::app {

Tuning::Tuning(const Options& options)
    : file_(options.scene.string()), text_(read_scene_file(options.scene)), overrides_(options.overrides),
      simulation_(prepared()), knobs_(simulation_.backdrop.knobs) {
    if (const auto& live = simulation_.backdrop.live_overrides; !live.empty()) {
        overrides_.insert(overrides_.end(), live.begin(), live.end());
        simulation_ = prepared();
    }
    // A controller's file overrules the scene.
    std::erase_if(knobs_, [&](const Knob& knob) { return simulation_.training.start.parameters.contains(knob.key); });
    std::ranges::sort(knobs_, {}, &Knob::label);
}

Simulation Tuning::prepared() const {
    std::vector<std::string> overrides = overrides_;
    for (const auto& [key, values] : wanted_) {
        overrides.push_back(values.size() == 1 ? fmt::format("{}={:.17e}", key, values[0])
                                               : fmt::format("{}=[{}]", key, fmt::join(values, ", ")));
    }
    return prepare(Document(text_, file_, overrides));
}

std::vector<Knob> Tuning::knobs() const {
    std::vector<Knob> knobs = knobs_;
    for (Knob& knob : knobs) {
        knob.value = simulation_.backdrop.values.at(knob.key).at(std::max(knob.component, 0));
    }
    return knobs;
}

std::vector<double>& Tuning::wanted(const std::string& key) {
    return wanted_.try_emplace(key, simulation_.backdrop.values.at(key)).first->second;
}

void Tuning::turn(std::size_t knob, double value) {
    wanted(knobs_.at(knob).key).at(std::max(knobs_[knob].component, 0)) = value;
}

void Tuning::shift(const std::vector<std::string>& anchors, const Triple& by) {
    for (const std::string& key : anchors) {
        std::vector<double>& place = wanted(key);
        std::transform(place.begin(), place.end(), by.begin(), place.begin(), std::plus<>());
    }
}

void Tuning::apply(const std::function<void(const Simulation&)>& use) {
    try {
        Simulation next = prepared();
        use(next);
        simulation_ = std::move(next);
        settle();
    } catch (...) {
        wanted_ = accepted_;
        throw;
    }
}

} // namespace krene::app
