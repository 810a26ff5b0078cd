#include <krene/app/commands.hpp>

#include <krene/app/console.hpp>
#include <krene/app/process.hpp>
#include <krene/app/task.hpp>
#include <krene/app/training/reports.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace krene::app {
namespace {

void validate_controllers(const Options& options, Task& task) {
    Simulation& simulation = task.simulation();
    const TrainingPlan& plan = simulation.training;
    std::vector<Candidate> candidates;
    std::vector<std::string> names;
    for (const std::filesystem::path& file : options.validate) {
        candidates.push_back(load_candidate(simulation.inputs.read(file, "controller"), plan.ports));
        names.push_back(file.string());
    }
    const int worlds = static_cast<int>(candidates.size()) * std::min(plan.batch(), plan.settings.targets.unseen);
    const std::unique_ptr<Batch> batch =
        task.document().locating([&] { return simulation.make_batch(options.ranks.largest_share(worlds)); });
    Rollout rollout(*batch, plan.objective, {.stop = &catch_signals(), .ranks = options.ranks});

    io::OutputFolder& folder = task.open_folder(training_files(), options.ranks);
    announce_work(folder);
    const TrainingSummary summary = judge(simulation, rollout, folder, candidates, names);
    print_outcome(plan, summary);
    if (summary.failure) {
        throw RunError(*summary.failure);
    }
}

void train_controller(const Options& options, Task& task) {
    const Simulation& simulation = task.simulation();
    TrainingRig rig =
        task.document().locating([&] { return TrainingRig(simulation, &catch_signals(), options.ranks); });
    print_training(simulation, rig);
    if (simulation.training.batch() < options.ranks.size()) {
        warn(fmt::format("a rank takes whole worlds, and train.batch is {}, so the other ranks stay idle",
                         simulation.training.batch()));
    }

    io::OutputFolder& folder = task.open_folder(training_files(), options.ranks);
    Progress progress = announce_work(folder);
    const TrainingSummary summary = train(simulation, rig, folder, task.restarter(), progress);
    print_outcome(simulation.training, summary);

    const auto& history = rig.trainer.state().history;
    if (!history.empty() && std::ranges::all_of(history, [](const auto& update) { return update.gradient == 0; })) {
        warn("the gradient was zero throughout, so nothing was learned. Start where what is trained affects the "
             "objective, as with a stronger controller.initial");
    }
    task.conclude(summary);
    std::cout << fmt::format("Replay it with krene run and --set controller.file={}\n",
                             (folder.path() / controller_name).string());
}

} // namespace

void train_command(const Options& options) {
    Task task(options, "training");
    const Document& document = task.document();
    const Simulation& simulation = task.simulation();
    if (simulation.creature) {
        throw document.locate({"model", "a linkage has no gradient; optimise it with krene evolve"});
    }
    if (simulation.training.objective.empty()) {
        throw document.locate({"objective", "training needs at least one [[objective]]"});
    }
    if (options.validate.empty()) {
        train_controller(options, task);
    } else {
        validate_controllers(options, task);
    }
}

} // namespace krene::app
