#include <krene/autodiff/training/validation.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace krene {

std::vector<std::vector<Score>> validate(Rollout& rollout, std::span<const Candidate> candidates,
                                         const TargetDistribution::Targets& targets) {
    const std::size_t worlds = rollout.most_trials();
    const std::size_t share = std::max<std::size_t>(worlds / candidates.size(), 1);
    std::vector<std::vector<Score>> scores(candidates.size());
    std::vector<Trial> trials;
    std::vector<std::size_t> owners;
    const auto run_trials = [&] {
        const std::vector<Score> results = rollout.score(std::exchange(trials, {}));
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (!std::isfinite(results[i].loss)) {
                throw RunError("the loss is not finite");
            }
            scores[owners[i]].push_back(results[i]);
        }
        owners.clear();
    };

    for (std::size_t first = 0; first < targets.size(); first += share) {
        for (std::size_t owner = 0; owner < candidates.size(); ++owner) {
            for (std::size_t target = first; target < std::min(first + share, targets.size()); ++target) {
                if (trials.size() == worlds) {
                    run_trials();
                }
                trials.push_back(candidates[owner].trial(targets[target]));
                owners.push_back(owner);
            }
        }
    }
    run_trials();
    return scores;
}

Statistics Statistics::of(std::vector<double> values, double weight) {
    std::ranges::sort(values, {}, [&](double value) { return weight < 0 ? -value : value; });
    return {.mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
            .percentile_90 = values[((9 * values.size()) - 1) / 10],
            .worst = values.back()};
}

} // namespace krene
