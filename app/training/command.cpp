#include <krene/app/commands.hpp>

#include <krene/app/console.hpp>
#include <krene/app/process.hpp>
#include <krene/app/training/reports.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace krene::app {
namespace {

void validate_controllers(const Options& options, const Document& document, Simulation& simulation) {
    const TrainingPlan& plan = simulation.training;
    std::vector<Candidate> candidates;
    std::vector<std::string> names;
    for (const std::filesystem::path& file : options.validate) {
        candidates.push_back(load_candidate(simulation.inputs.read(file, "controller"), plan.ports));
        names.push_back(file.string());
    }
    const int worlds = static_cast<int>(candidates.size()) * std::min(plan.batch, plan.settings.targets.unseen);
    const std::unique_ptr<Batch> batch = document.locating([&] { return simulation.make_batch(worlds); });
    Rollout rollout(*batch, plan.objective, {.stop = &catch_signals()});

    io::OutputFolder folder(output_path(options), training_files(simulation), options.overwrite);
    announce_work(folder);
    const TrainingSummary summary = judge(simulation, rollout, folder, candidates, names);
    print_outcome(plan, summary);
    if (summary.failure) {
        throw RunError(*summary.failure);
    }
}

void train_controller(const Options& options, const Document& document, const Simulation& simulation) {
    require_right_folder(options, state_name, "training");
    TrainingRig rig = document.locating([&] { return TrainingRig(simulation, &catch_signals()); });
    print_training(simulation, rig);

    io::OutputFolder folder(output_path(options), training_files(simulation), options.overwrite || options.resume);
    if (options.resume) {
        resume_training(simulation, rig.trainer, folder);
        print_row("resumed after update", std::to_string(rig.trainer.state().history.size()));
    }
    Progress progress = announce_work(folder);
    const TrainingSummary summary = train(simulation, rig, folder, progress, options.resume);
    print_outcome(simulation.training, summary);

    const auto& history = rig.trainer.state().history;
    if (!history.empty() && std::ranges::all_of(history, [](const auto& update) { return update.gradient == 0; })) {
        std::cerr << "krene: the gradient was zero throughout, so nothing was learned. Start where what is trained "
                     "affects the objective, as with a stronger controller.initial\n";
    }
    if (summary.interrupted) {
        throw Interrupted(fmt::format("interrupted after update {}; to continue, repeat the command with --out {} "
                                      "--resume",
                                      history.size(), folder.path().string()));
    }
    if (summary.failure) {
        throw RunError(*summary.failure);
    }
    std::cout << fmt::format("Replay it with krene run and --set controller.file={}\n",
                             (folder.path() / controller_name).string());
}

} // namespace

void train_command(const Options& options) {
    const Document document = open_scene(options);
    Simulation simulation = introduce(document, options);
    if (simulation.creature) {
        throw document.locate({"model", "a linkage has no gradient; optimise it with krene evolve"});
    }
    if (simulation.training.objective.empty()) {
        throw document.locate({"objective", "training needs at least one [[objective]]"});
    }
    if (options.validate.empty()) {
        train_controller(options, document, simulation);
    } else {
        validate_controllers(options, document, simulation);
    }
}

} // namespace krene::app
