#include <krene/app/training/runner.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/training/json_files.hpp>

#include <fmt/format.h>

namespace krene::app {
namespace {

/// Updates a trainer, and keeps its files fresh.
class UpdateLoop {
public:
    UpdateLoop(const TrainingPlan& plan, Trainer& trainer, io::OutputFolder& folder, Restarter& restarter)
        : plan_(plan), trainer_(trainer), folder_(folder), restarter_(restarter) {}

    void run(TrainingSummary& summary, Progress& progress) {
        const int first = updates();
        const Stopwatch watch;
        save(trainer_.candidate(), summary);
        while (!trainer_.finished()) {
            update(summary);
            if (restarter_.is_due() || trainer_.finished()) {
                save(trainer_.candidate(), summary);
            }
            progress.update(Progress::Training{.updates_done = updates(),
                                               .resumed_at = first,
                                               .updates = plan_.settings.updates,
                                               .loss = trainer_.state().history.back().score.loss,
                                               .elapsed = watch.seconds()});
        }
    }

private:
    [[nodiscard]] int updates() const { return static_cast<int>(trainer_.state().history.size()); }

    void update(TrainingSummary& summary) {
        try {
            trainer_.update();
        } catch (const Interrupted&) {
            save(trainer_.candidate(), summary);
            throw Interrupted(fmt::format("interrupted after update {}", updates()));
        } catch (const std::runtime_error& error) {
            save(trainer_.last_good_candidate(), summary);
            throw RunError(fmt::format("update {} failed: {}. {} holds the {} controller", updates() + 1, error.what(),
                                       (folder_.path() / controller_name).string(),
                                       updates() > 0 ? "last good" : "first"));
        }
    }

    void save(const Candidate& candidate, TrainingSummary& summary) {
        summary.updates = updates();
        summary.parameters = candidate.parameters;
        restarter_.save([&](Archive& archive) { TrainingState(trainer_.state()).keep(archive); });
        folder_.write(controller_name, to_json(candidate));
        folder_.write(loss_table_name, loss_table(plan_.objective, trainer_.state()));
        folder_.write(loss_plot_name, io::to_svg(loss_plot(plan_.objective, trainer_.state())));
    }

    const TrainingPlan& plan_;
    Trainer& trainer_;
    io::OutputFolder& folder_;
    Restarter& restarter_;
};

/// Does the phases of a command until one fails, with the scene before them and the summary around them.
class Job {
public:
    Job(const Simulation& simulation, io::OutputFolder& folder, bool resumed)
        : simulation_(simulation), folder_(folder) {
        attempt(summary,
                [&] { begin_results(simulation, folder, resumed, to_json(as_unfinished(summary), simulation)); });
    }

    template <class Work>
    void phase(const char* name, const Work& work) {
        if (summary.failure) {
            return;
        }
        timed(summary.phases.emplace_back(PhaseTime{.name = name}), [&] { attempt(summary, work); });
    }

    void judge(Rollout& rollout, std::span<const Candidate> candidates, std::span<const std::string> names) {
        phase("validation", [&] {
            const TrainingSettings& settings = simulation_.training.settings;
            const auto scores = validate(rollout, candidates, settings.targets.for_validation(settings.seed));
            for (std::size_t i = 0; i < scores.size(); ++i) {
                summary.verdicts.push_back({.name = names[i], .scores = scores[i]});
            }
            folder_.write(unseen_name, unseen_table(simulation_.training, summary.verdicts));
        });
    }

    TrainingSummary finish() {
        summary.gather_phases(folder_.ranks());
        summary.wall_seconds = watch_.seconds();
        attempt(summary, [&] { folder_.write(summary_name, to_json(summary, simulation_)); });
        return summary;
    }

    TrainingSummary summary;

private:
    const Simulation& simulation_;
    io::OutputFolder& folder_;
    Stopwatch watch_;
};

} // namespace

TrainingRig::TrainingRig(const Simulation& simulation, const std::atomic<bool>* stop, Ranks ranks)
    : batch(simulation.make_batch(ranks.largest_share(simulation.training.batch()))),
      rollout(*batch, simulation.training.objective,
              {.memory = simulation.training.memory, .stop = stop, .ranks = ranks}),
      trainer(rollout, simulation.training.start, simulation.training.settings) {}

std::vector<std::string> training_files() {
    return {controller_name, loss_table_name, loss_plot_name, unseen_name};
}

TrainingSummary train(const Simulation& simulation, TrainingRig& rig, io::OutputFolder& folder, Restarter& restarter,
                      Progress& progress) {
    if (restarter.resumes()) {
        restarter.load([&](Archive& archive) {
            TrainingState state;
            state.keep(archive);
            rig.trainer.resume(state);
        });
        print_row("resumed after update", std::to_string(rig.trainer.state().history.size()));
    }
    Job job(simulation, folder, restarter.resumes());
    job.phase("training",
              [&] { UpdateLoop(simulation.training, rig.trainer, folder, restarter).run(job.summary, progress); });
    progress.finish();
    job.judge(rig.rollout, std::vector{rig.trainer.candidate()}, std::vector<std::string>{controller_name});
    return job.finish();
}

TrainingSummary judge(const Simulation& simulation, Rollout& rollout, io::OutputFolder& folder,
                      std::span<const Candidate> candidates, std::span<const std::string> names) {
    Job job(simulation, folder, false);
    job.judge(rollout, candidates, names);
    return job.finish();
}

} // namespace krene::app
