#include <krene/autodiff/training/trainer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace krene {
namespace {

/// The values that `name` stands for, in a candidate.
template <class SomeCandidate>
auto& values_of(SomeCandidate& candidate, const std::string& name) {
    return name == TrainingSettings::controller ? candidate.controller->network.weights : candidate.parameters.at(name);
}

void require_finite(double value, const char* what) {
    if (!std::isfinite(value)) {
        throw RunError(fmt::format("{} is not finite", what));
    }
}

Score mean_score(std::span<const TrialGradient> gradients) {
    const auto count = static_cast<double>(gradients.size());
    Score mean{.loss = 0, .terms = std::vector<double>(gradients.front().score.terms.size())};
    for (const TrialGradient& gradient : gradients) {
        mean.loss += gradient.score.loss / count;
        for (std::size_t term = 0; term < mean.terms.size(); ++term) {
            mean.terms[term] += gradient.score.terms[term] / count;
        }
    }
    return mean;
}

} // namespace

void TrainingState::keep(Archive& archive) {
    archive("values", values);
    archive("last_good", last_good);
    archive("first_moments", moments.first);
    archive("second_moments", moments.second);
    archive.each("history", history, [&](Update& update) {
        archive("history.loss", update.score.loss);
        archive("history.terms", update.score.terms);
        archive("history.gradient", update.gradient);
    });
}

Trainer::Trainer(Rollout& rollout, Candidate start, TrainingSettings settings)
    : rollout_(rollout), start_(std::move(start)), settings_(std::move(settings)) {
    if (settings_.trained.empty()) {
        throw InputError("train.parameters", "there is nothing to train; name a parameter, or add a [controller]");
    }
    for (std::size_t k = 0; k < settings_.trained.size(); ++k) {
        add_trained(fmt::format("train.parameters[{}]", k), settings_.trained[k]);
    }
    state_.last_good = state_.values;
}

void Trainer::add_trained(const std::string& key, const std::string& name) {
    std::vector<Batch::Parameter> choices = rollout_.batch().parameters();
    if (!settings_.targets.min.empty()) {
        std::erase_if(choices, [](const Batch::Parameter& choice) { return choice.name == target_parameter; });
    }
    if (start_.controller) {
        choices.push_back({TrainingSettings::controller, static_cast<int>(start_.controller->network.weights.size())});
    }
    const auto choice = std::ranges::find(choices, name, &Batch::Parameter::name);
    if (choice == choices.end()) {
        std::string names;
        for (const Batch::Parameter& other : choices) {
            names += (names.empty() ? "" : ", ") + other.name;
        }
        throw InputError(key, fmt::format("this scene cannot train \"{}\"; it can train {}", name, names));
    }
    if (std::ranges::count(trained_, name, &Batch::Parameter::name) > 0) {
        throw InputError(key, fmt::format("\"{}\" is named twice", name));
    }

    if (name != TrainingSettings::controller) {
        start_.parameters.try_emplace(name, rollout_.original(name));
    }
    for (const double value : values_of(start_, name)) {
        if (choice->positive && !(value > 0)) {
            throw InputError(key, fmt::format("{} trains by its logarithm, so it must start above zero", name));
        }
        state_.values.push_back(choice->positive ? std::log(value) : value);
    }
    trained_.push_back(*choice);
}

void Trainer::update() {
    const int update = static_cast<int>(state_.history.size());
    const Candidate present = candidate();
    std::vector<Trial> trials;
    for (const auto& target :
         settings_.targets.for_update(update, settings_.batch.value_or(rollout_.most_trials()), settings_.seed)) {
        trials.push_back(present.trial(target));
    }
    const std::vector<TrialGradient> gradients = rollout_.differentiate(std::move(trials));

    std::vector<std::vector<double>> samples;
    for (const TrialGradient& gradient : gradients) {
        samples.push_back(by_values(present, gradient));
        require_finite(gradient.score.loss, "the loss");
        require_finite(length_of(samples.back()), "the gradient");
    }
    const std::vector<double> gradient = settings_.optimiser.combine(samples);
    std::vector<double> values = state_.values;
    Optimiser::Moments moments = state_.moments;
    settings_.optimiser.descend(values, gradient, moments, update, settings_.updates);
    const Candidate next = candidate_at(values);
    for (const Batch::Parameter& trained : trained_) {
        require_finite(length_of(values_of(next, trained.name)), "a trained value");
    }

    state_.last_good = std::exchange(state_.values, std::move(values));
    state_.moments = std::move(moments);
    state_.history.push_back({.score = mean_score(gradients), .gradient = length_of(gradient)});
}

void Trainer::resume(TrainingState state) {
    const std::size_t size = state_.values.size();
    const std::size_t moments =
        state.history.empty() || settings_.optimiser.method == Optimiser::Method::sgd ? 0 : size;
    if (state.values.size() != size || state.last_good.size() != size || state.moments.first.size() != moments ||
        state.moments.second.size() != moments) {
        throw InputError(fmt::format("the saved state does not fit the {} values that are trained", size));
    }
    state_ = std::move(state);
}

Candidate Trainer::candidate_at(const std::vector<double>& values) const {
    Candidate candidate = start_;
    auto next = values.begin();
    for (const Batch::Parameter& trained : trained_) {
        for (double& value : values_of(candidate, trained.name)) {
            value = trained.positive ? std::exp(*next++) : *next++;
        }
    }
    return candidate;
}

std::vector<double> Trainer::by_values(const Candidate& candidate, const TrialGradient& gradient) const {
    std::vector<double> result;
    for (const auto& [name, size, positive] : trained_) {
        const auto& own = name == TrainingSettings::controller ? gradient.weights : gradient.parameters.at(name);
        for (int i = 0; i < size; ++i) {
            result.push_back(positive ? own[i] * values_of(candidate, name)[i] : own[i]); // d/d(log p) = p d/dp
        }
    }
    return result;
}

} // namespace krene
