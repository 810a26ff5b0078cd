#include <krene/app/evolve/scorer.hpp>

#include <krene/app/training/planner.hpp>
#include <krene/autodiff/training/validation.hpp>
#include <krene/core/runtime.hpp>

#include <algorithm>

namespace krene::app {
namespace {

class BatchScorer final : public Scorer {
public:
    BatchScorer(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks)
        : simulation_(simulation), plan_(simulation.training), stop_(stop), ranks_(ranks) {
        make_room(plan_.batch());
    }

    [[nodiscard]] Parameter parameter(const std::string& key, const std::string& name) override {
        if (name == TrainingSettings::controller) {
            require(plan_.start.controller.has_value(), key, "the scene has no [controller]");
            return {.start = plan_.start.controller->network.weights};
        }
        require(name != target_parameter || targets().min.empty(), key, "targets are drawn from target.box");
        const std::vector<Batch::Parameter> all = batch_->parameters();
        const auto saved = plan_.start.parameters.find(name);
        return {.start = saved != plan_.start.parameters.end() ? saved->second : rollout_->original(name),
                .positive = std::ranges::find(all, name, &Batch::Parameter::name)->positive};
    }

    [[nodiscard]] TargetDistribution targets() const override { return plan_.settings.targets; }

    std::vector<Scores> score(std::span<const Candidate> candidates, const TargetDistribution::Targets& targets,
                              const std::filesystem::path& /*folder*/) override {
        const std::size_t together = launch_size(candidates.size());
        make_room(static_cast<int>(together) * plan_.batch());
        std::vector<Scores> scores;
        for (std::size_t first = 0; first < candidates.size(); first += together) {
            score_together(candidates.subspan(first, together), targets, scores);
        }
        return scores;
    }

    [[nodiscard]] std::string replay_options(const Candidate& /*candidate*/,
                                             const std::filesystem::path& file) const override {
        return "--set controller.file=" + file.string();
    }

private:
    /// The most candidates that divide `count`, so that no world is idle, and that fit the memory with ease.
    [[nodiscard]] std::size_t launch_size(std::size_t count) const {
        const std::int64_t worlds =
            ranks_.size() * std::min<std::int64_t>(32, memory_ / std::max<std::int64_t>(simulation_.memory_bytes, 1));
        auto together = static_cast<std::size_t>(std::max<std::int64_t>(worlds / plan_.batch(), 1));
        while (count % together != 0) {
            --together;
        }
        return together;
    }

    void make_room(int trials) {
        const int worlds = ranks_.largest_share(trials);
        if (!batch_ || batch_->worlds() != worlds) {
            rollout_.reset();
            batch_.reset();
            batch_ = simulation_.make_batch(worlds);
            rollout_.emplace(*batch_, plan_.objective, Rollout::Limits{.stop = &stop_, .ranks = ranks_});
        }
    }

    /// One world that blows up stops them all, so then each candidate runs alone.
    void score_together(std::span<const Candidate> candidates, const TargetDistribution::Targets& targets,
                        std::vector<Scores>& scores) {
        try {
            std::ranges::move(validate(*rollout_, candidates, targets), std::back_inserter(scores));
        } catch (const Interrupted&) {
            throw;
        } catch (const std::runtime_error&) {
            if (candidates.size() == 1) {
                scores.emplace_back();
                return;
            }
            for (const Candidate& candidate : candidates) {
                score_together({&candidate, 1}, targets, scores);
            }
        }
    }

    const Simulation& simulation_;
    const TrainingPlan& plan_;
    const std::atomic<bool>& stop_;
    Ranks ranks_;
    std::int64_t memory_ = available_memory() / 4;
    std::unique_ptr<Batch> batch_;
    std::optional<Rollout> rollout_;
};

} // namespace

std::unique_ptr<Scorer> make_batch_scorer(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks) {
    return std::make_unique<BatchScorer>(simulation, stop, ranks);
}

} // namespace krene::app
