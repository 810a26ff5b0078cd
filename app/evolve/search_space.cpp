#include <krene/app/evolve/search_space.hpp>

#include <krene/app/training/planner.hpp>
#include <krene/search/cma_es.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace krene::app {
namespace {

double default_spread(const std::string& name, const Scorer::Parameter& parameter) {
    if (name == TrainingSettings::controller) {
        return 0.03; // Many weights add up in each output.
    }
    const auto [least, greatest] = std::ranges::minmax(parameter.start);
    const double size = std::max(-least, greatest);
    return 0.3 * (parameter.positive || size == 0 ? 1 : size);
}

} // namespace

SearchSpace::SearchSpace(const TrainingPlan& plan, Scorer& scorer) : base_(plan.start) {
    const std::vector<std::string>& all = names(plan);
    const std::string list = plan.evolve.parameters ? "evolve.parameters" : "train.parameters";
    const std::vector<double> given = plan.evolve.spread.value_or(std::vector<double>());
    require(given.size() <= 1 || given.size() == all.size(), "evolve.spread",
            fmt::format("expected one number, or one for each of the {} parameters", all.size()));

    for (std::size_t k = 0; k < all.size(); ++k) {
        const std::string key = element_key(list, k);
        require(std::ranges::count(parts_, all[k], &Part::name) == 0, key,
                fmt::format("\"{}\" is named twice", all[k]));
        const Scorer::Parameter parameter = scorer.parameter(key, all[k]);
        for (const double value : parameter.start) {
            require(!parameter.positive || value > 0, key, "is searched by its logarithm, so it must start above zero");
            start_.push_back(parameter.positive ? std::log(value) : value);
        }
        spreads_.resize(start_.size(), given.empty() ? default_spread(all[k], parameter) : given[k % given.size()]);
        parts_.push_back({all[k], parameter.start.size(), parameter.positive});
    }
    require(
        start_.size() <= search::CmaEs::max_dimensions, list,
        fmt::format("these are {} values, and CMA-ES takes at most {}", start_.size(), search::CmaEs::max_dimensions));
}

const std::vector<std::string>& SearchSpace::names(const TrainingPlan& plan) {
    return plan.evolve.parameters ? *plan.evolve.parameters : plan.settings.trained;
}

Candidate SearchSpace::candidate_at(std::span<const double> point) const {
    Candidate candidate = base_;
    for (const auto& [name, size, positive] : parts_) {
        auto& values =
            name == TrainingSettings::controller ? candidate.controller->network.weights : candidate.parameters[name];
        values.clear();
        for (const double coordinate : point.first(size)) {
            values.push_back(positive ? std::exp(coordinate) : coordinate);
        }
        point = point.subspan(size);
    }
    return candidate;
}

} // namespace krene::app
