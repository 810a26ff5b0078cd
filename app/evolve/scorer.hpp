#pragma once

#include <krene/app/simulation.hpp>

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace krene::app {

/// Runs a scene with other values of its parameters, against its objective.
class Scorer {
public:
    /// A candidate's score on each target, or none if it blew up, was not finite, or made the scene invalid.
    using Scores = std::optional<std::vector<Score>>;

    struct Parameter {
        std::vector<double> start;
        bool positive = false; ///< Whether it is searched by its logarithm.
    };

    Scorer() = default;
    Scorer(const Scorer&) = delete;
    Scorer& operator=(const Scorer&) = delete;
    virtual ~Scorer() = default;

    /// Throws InputError, at `key`, if `name` cannot be searched.
    [[nodiscard]] virtual Parameter parameter(const std::string& key, const std::string& name) = 0;

    /// What the candidates' targets are drawn from.
    [[nodiscard]] virtual TargetDistribution targets() const = 0;

    /// `folder` holds the saved scene. Throws Interrupted once asked to stop.
    virtual std::vector<Scores> score(std::span<const Candidate> candidates, const TargetDistribution::Targets& targets,
                                      const std::filesystem::path& folder) = 0;

    /// The options with which `krene run` repeats the saved candidate.
    [[nodiscard]] virtual std::string replay_options(const Candidate& candidate,
                                                     const std::filesystem::path& file) const = 0;
};

/// For what `krene train` can train. Candidates run side by side in the model's batch.
std::unique_ptr<Scorer> make_batch_scorer(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks);

/// For any real number or vector in a scene, of any model. Each candidate is a scene of its own.
std::unique_ptr<Scorer> make_scene_scorer(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks);

} // namespace krene::app
