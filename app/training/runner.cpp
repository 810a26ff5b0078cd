#include <krene/app/training/runner.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/app/training/json_files.hpp>
#include <krene/core/io/file.hpp>

#include <fmt/core.h>

namespace krene::app {
namespace {

constexpr const char* loss_table_name = "loss.csv";
constexpr const char* loss_plot_name = "loss.svg";
constexpr const char* unseen_name = "unseen.csv";

/// Updates a trainer, and keeps its files fresh.
class UpdateLoop {
public:
    UpdateLoop(const TrainingPlan& plan, Trainer& trainer, io::OutputFolder& folder)
        : plan_(plan), trainer_(trainer), folder_(folder.path()) {
        for (const char* name : {state_name, controller_name, loss_table_name, loss_plot_name}) {
            folder.claim(name);
        }
    }

    void run(TrainingSummary& summary, Progress& progress) {
        const int first = updates();
        const Stopwatch watch;
        save(trainer_.candidate(), summary);
        while (!trainer_.finished()) {
            update(summary);
            // Any saved state leads to the same bits, so a kill costs only this second and the update under way.
            if (since_saving_.seconds() > 1 || trainer_.finished()) {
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
            throw;
        } catch (const std::runtime_error& error) {
            save(trainer_.last_good_candidate(), summary);
            throw RunError(fmt::format("update {} failed: {}. {} holds the {} controller", updates() + 1, error.what(),
                                       (folder_ / controller_name).string(), updates() > 0 ? "last good" : "first"));
        }
    }

    void save(const Candidate& candidate, TrainingSummary& summary) {
        summary.updates = updates();
        summary.parameters = candidate.parameters;
        io::replace(folder_ / state_name, to_json(trainer_.state()));
        io::replace(folder_ / controller_name, to_json(candidate));
        io::replace(folder_ / loss_table_name, loss_table(plan_.objective, trainer_.state()));
        io::replace(folder_ / loss_plot_name, io::to_svg(loss_plot(plan_.objective, trainer_.state())));
        since_saving_ = {};
    }

    const TrainingPlan& plan_;
    Trainer& trainer_;
    std::filesystem::path folder_;
    Stopwatch since_saving_;
};

/// Does the phases of a command until one fails, with the scene before them and the summary around them.
class Job {
public:
    Job(const Simulation& simulation, io::OutputFolder& folder, bool resumed)
        : simulation_(simulation), folder_(folder) {
        if (!resumed) {
            folder.clear();
        }
        summary_file_ = folder.claim(summary_name);
        attempt(summary, [&] {
            io::replace(summary_file_, to_json(as_unfinished(summary), simulation));
            save_scene(simulation, folder);
        });
    }

    template <class Work>
    void phase(const char* name, const Work& work) {
        if (summary.failure) {
            return;
        }
        timed(summary.phases.emplace_back(PhaseTime{.name = name}), [&] {
            attempt(summary, [&] {
                try {
                    work();
                } catch (const Interrupted&) {
                    summary.interrupted = true;
                    throw;
                }
            });
        });
    }

    void judge(Rollout& rollout, std::span<const Candidate> candidates, std::span<const std::string> names) {
        phase("validation", [&] {
            const TrainingSettings& settings = simulation_.training.settings;
            const auto scores = validate(rollout, candidates, settings.targets.for_validation(settings.seed));
            for (std::size_t i = 0; i < scores.size(); ++i) {
                summary.verdicts.push_back({.name = names[i], .scores = scores[i]});
            }
            io::replace(folder_.claim(unseen_name), unseen_table(simulation_.training, summary.verdicts));
        });
    }

    TrainingSummary finish() {
        summary.wall_seconds = watch_.seconds();
        attempt(summary, [&] { io::replace(summary_file_, to_json(summary, simulation_)); });
        return summary;
    }

    TrainingSummary summary;

private:
    const Simulation& simulation_;
    io::OutputFolder& folder_;
    std::filesystem::path summary_file_;
    Stopwatch watch_;
};

} // namespace

TrainingRig::TrainingRig(const Simulation& simulation, const std::atomic<bool>* stop)
    : batch(simulation.make_batch(simulation.training.batch)),
      rollout(*batch, simulation.training.objective, {.memory = simulation.training.memory, .stop = stop}),
      trainer(rollout, simulation.training.start, simulation.training.settings) {}

std::vector<std::string> training_files(const Simulation& simulation) {
    return with_common_files({state_name, controller_name, loss_table_name, loss_plot_name, unseen_name}, simulation);
}

void resume_training(const Simulation& simulation, Trainer& trainer, const io::OutputFolder& folder) {
    require_saved_scene(simulation, folder.path());
    const InputFile file = InputFiles().read(folder.path() / state_name, "saved state");
    try {
        trainer.resume(parse_training_state(file.text, simulation.training.objective.size()));
    } catch (const InputError& error) {
        throw InputError(file.origin + ": " + error.what());
    }
}

TrainingSummary train(const Simulation& simulation, TrainingRig& rig, io::OutputFolder& folder, Progress& progress,
                      bool resumed) {
    Job job(simulation, folder, resumed);
    job.phase("training", [&] { UpdateLoop(simulation.training, rig.trainer, folder).run(job.summary, progress); });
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
