#include <krene/app/evolve/scorer.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/models.hpp>
#include <krene/app/scene/tree.hpp>
#include <krene/app/training/planner.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace krene::app {
namespace {

/// The saved scene is the base, so that its derived defaults and its input files are the same for every candidate.
class SceneScorer final : public Scorer {
public:
    SceneScorer(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks)
        : simulation_(simulation), saved_(simulation.scene, scene_name), stop_(stop), ranks_(ranks) {}

    [[nodiscard]] Parameter parameter(const std::string& key, const std::string& name) override {
        require(name != TrainingSettings::controller, key,
                "a controller is searched only beside parameters that krene train can train");
        const auto node = saved_.tree().root.at_path(name);
        if (node.is_floating_point()) {
            return {.start = {node.value_or(0.0)}};
        }
        require(node.is_array() && node.is_homogeneous(toml::node_type::floating_point), key,
                fmt::format("the scene has no real number or vector at \"{}\"; name one as in gravity[1]", name));
        Parameter vector;
        for (const toml::node& component : *node.as_array()) {
            vector.start.push_back(component.value_or(0.0));
        }
        return vector;
    }

    [[nodiscard]] TargetDistribution targets() const override { return {}; }

    std::vector<Scores> score(std::span<const Candidate> candidates, const TargetDistribution::Targets& /*targets*/,
                              const std::filesystem::path& folder) override {
        const Share share = ranks_.share_of(std::ssize(candidates));
        Ranks::Lists lists;
        ranks_.together([&] {
            for (const Candidate& candidate : candidates.subspan(share.first, share.size())) {
                lists.push_back(terms_and_loss(candidate, folder));
            }
        });
        std::vector<Scores> scores;
        for (const std::vector<double>& list : ranks_.concatenate_lists(lists)) {
            const Score score{.loss = list.back(), .terms = {list.begin(), list.end() - 1}};
            scores.push_back(std::isfinite(score.loss) ? Scores({score}) : std::nullopt);
        }
        return scores;
    }

    [[nodiscard]] std::string replay_options(const Candidate& candidate,
                                             const std::filesystem::path& /*file*/) const override {
        return fmt::format("--set '{}'", fmt::join(overrides(candidate), "' --set '"));
    }

private:
    [[nodiscard]] std::vector<double> terms_and_loss(const Candidate& candidate,
                                                     const std::filesystem::path& folder) const {
        try {
            Score score = run(prepare({simulation_.scene, folder / scene_name, overrides(candidate)}));
            score.terms.push_back(score.loss);
            return score.terms;
        } catch (const Interrupted&) {
            throw;
        } catch (const std::runtime_error&) {
            return {HUGE_VAL};
        }
    }

    [[nodiscard]] std::vector<std::string> overrides(const Candidate& candidate) const {
        std::vector<std::string> assignments;
        for (const auto& [name, values] : candidate.parameters) {
            const bool is_vector = saved_.tree().root.at_path(name).is_array();
            assignments.push_back(
                fmt::format(fmt::runtime(is_vector ? "{}=[{}]" : "{}={}"), name, fmt::join(values, ", ")));
        }
        return assignments;
    }

    /// Takes the steps that `krene run` would.
    [[nodiscard]] Score run(const Simulation& simulation) const {
        const std::unique_ptr<Model> model = simulation.make_model();
        const ObservedColumns columns = simulation.training.ports.observed();
        const Triple center = simulation.target.value_or(Triple());
        const auto target = std::span(center).first(columns.size() - columns.first_target());
        Trace trace(columns.size());
        trace.append(model->time(), model->sample_probes(), target);
        for (std::int64_t frame = 1; frame < simulation.schedule.frames(); ++frame) {
            for (const double time = simulation.schedule.time(frame); !model->reached(time);) {
                if (stop_) {
                    throw Interrupted("interrupted");
                }
                model->step(time);
                trace.append(model->time(), model->sample_probes(), target);
            }
        }
        return score_of(simulation.training.objective, columns, trace);
    }

    const Simulation& simulation_;
    Document saved_;
    const std::atomic<bool>& stop_;
    Ranks ranks_;
};

} // namespace

std::unique_ptr<Scorer> make_scene_scorer(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks) {
    return std::make_unique<SceneScorer>(simulation, stop, ranks);
}

} // namespace krene::app
