#include <krene/app/commands.hpp>
#include <krene/app/process.hpp>
#include <krene/app/scene/spelling.hpp>
#include <krene/app/study/study.hpp>
#include <krene/app/units.hpp>
#include <krene/core/error.hpp>
#include <krene/core/runtime.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <iostream>
#include <new>

namespace krene::app {
namespace {

struct Command {
    std::string_view name;
    std::string_view purpose;
    void (*execute)(const Options&);
    bool takes_scene;
    bool simulates;
};

constexpr std::array<Command, 8> commands{{
    {"run", "Simulate a scene", run_command, true, true},
    {"train", "Optimise a scene's controller or parameters by gradient", train_command, true, true},
    {"evolve", "Evolve a creature's gait, or optimise parameters without a gradient", evolve_command, true, true},
    {"reduce", "Build a soft body's reduced model, and test it", reduce_command, true, true},
    {"view", "Play with a scene live, or record it", view_command, true, false},
    {"study", "Time a scene over sizes, threads and ranks, or compare machines", study_command, true, true},
    {"check", "Validate a scene, and estimate its size and memory", check_command, true, false},
    {"info", "Show the back end, devices and versions", info_command, false, false},
}};

const Command& find_command(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (command.name == name) {
            return command;
        }
        names.push_back(command.name);
    }
    throw InputError("unknown command '" + std::string(name) + "'; the nearest is '" +
                     std::string(nearest(name, names)) + "'");
}

void declare_scene_options(CLI::App& parser, Options& options) {
    const auto is_given = [](const std::string& text) { return std::string(text.empty() ? "is empty" : ""); };
    parser.add_option("SCENE", options.scene, "The scene, a TOML file")->required()->type_name("");
    parser.add_option("--set", options.overrides, "Override a key, as in --set time.end=2; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    parser.add_option("--out", options.out, "The output folder (default: a new one under out/)")
        ->type_name("DIR")
        ->check(is_given);
    parser.add_flag("--overwrite", options.overwrite, "Replace the results in the output folder");
}

/// What concerns the process rather than a command.
struct Launch {
    std::optional<double> wall_time;
    std::optional<int> planned_ranks;
    bool gpu_aware_mpi = false;
};

void declare_long_options(CLI::App& parser, Options& options, Launch& launch) {
    const auto add_time = [&](const std::string& name, std::optional<double>& seconds, const std::string& purpose) {
        const auto read = [&seconds, name](const std::string& text) { seconds = seconds_in(text, name); };
        parser.add_option_function<std::string>(name, read, purpose)->type_name("TIME");
    };
    parser.add_flag("--resume", options.resume, "Continue the work in the output folder")
        ->needs("--out")
        ->excludes("--overwrite");
    add_time("--wall-time", launch.wall_time, "Save a restart and stop within this time, such as 30m or 12:00:00");
    add_time("--restart-interval", options.restart_interval,
             "The time between restarts (default: so that they cost 1%)");
}

void declare_own_options(CLI::App& parser, Options& options, Launch& launch) {
    CLI::App& run = *parser.get_subcommand("run");
    CLI::App& check = *parser.get_subcommand("check");
    const CLI::Range count(1, 1 << 15);
    parser.get_subcommand("train")
        ->add_option("--validate", options.validate, "Judge saved controllers together, and train nothing")
        ->type_name("FILE")
        ->excludes("--resume");
    parser.get_subcommand("view")
        ->add_option("--record", options.record,
                     "Draw the end into a .png or all frames into an .ogv, without a window")
        ->type_name("FILE")
        ->excludes("--out");
    run.add_flag("--gpu-aware-mpi", launch.gpu_aware_mpi, "Hand MPI the GPU's memory, rather than a copy on the host");
    for (CLI::App* command : {&run, &check}) {
        command->add_option("--writers", options.writers, "How many ranks write files (default: one in 32)")
            ->check(count);
    }
    check.add_option("--ranks", launch.planned_ranks, "Estimate for so many ranks, each with this memory")
        ->check(count);
    check.add_flag("--gradient", options.gradient, "Also compare the adjoint with central differences");
}

void declare_study_options(CLI::App& parser, StudyOptions& study, Launch& launch) {
    parser.remove_option(parser.get_option("--restart-interval")); // Every job's result is saved.
    const auto add_list = [&](const std::string& name, auto& values, const std::string& purpose, CLI::Validator each) {
        parser.add_option(name, values, purpose)
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(each.description(""))
            ->type_name("LIST");
    };
    const auto add_count = [&](const std::string& name, int& count, const std::string& purpose, int least, int most) {
        parser.add_option(name, count, purpose)->check(CLI::Range(least, most).description(""))->capture_default_str();
    };
    add_list("--sizes", study.sizes, "Numbers of particles (default: 1e4,1e5,1e6)", CLI::Range(100.0, 1e12));
    add_list("--threads", study.threads, "Threads of one rank (default: 1,2,4 and so on up to all)",
             CLI::Range(1, 1024));
    add_list("--ranks", study.ranks, "Numbers of ranks (default: 1)", CLI::Range(1, 1 << 15));
    add_list("--precisions", study.precisions, "(default: single,double)", CLI::IsMember({"single", "double"}));
    add_list("--neighbors", study.neighbors, "(default: hash,tree)", CLI::IsMember({"hash", "tree"}));
    add_count("--rank-threads", study.rank_threads, "The threads of each of those ranks", 1, 1024);
    add_count("--develop", study.develop, "Steps to the state that is timed", study::Workload::warm_up, 100'000'000);
    add_count("--steps", study.steps, "Steps that are timed", 1, 1'000'000);
    add_count("--repeats", study.repeats, "How often", 1, 1000);
    parser.add_option("--name", study.name, "Of this machine in the report (default: its host and back end)");
    parser.add_option("--launcher", study.launcher, "What starts a job, such as 'srun -n {ranks} -c {threads}'");
    parser.add_flag("--slurm", study.slurm, "Write Slurm jobs, and run none");
    parser.add_flag("--gpu-aware-mpi", launch.gpu_aware_mpi, "As for krene run");
    CLI::Option* const merge =
        parser.add_option("--merge", study.merge, "Compare these studies, and run none")->type_name("DIR");
    for (CLI::Option* other : parser.get_options()) {
        if (other != merge && !other->check_name("--out") && !other->check_name("--overwrite") &&
            !other->check_name("--help")) {
            merge->excludes(other);
        }
    }
    parser.add_option("--job", study.job, "Do one job of the study in --out, as its script does")->needs("--out");
    parser.get_option("SCENE")->required(false);
}

void execute(int argc, char** argv) {
    Options options;
    Launch launch;
    CLI::App parser("Krene simulates a scene file on a CPU or a GPU, for ParaView.", "krene");
    parser.footer("Kokkos's flags work too, such as --kokkos-num-threads=4.\n"
                  "Exit status: 0 for success, 1 for a failed run, 2 for bad input, 3 if --resume can continue.");
    parser.set_version_flag("--version", "krene " KRENE_VERSION, "Print the version and exit");
    parser.require_subcommand(1);
    for (const Command& command : commands) {
        CLI::App* own = parser.add_subcommand(std::string(command.name), std::string(command.purpose));
        if (command.takes_scene) {
            declare_scene_options(*own, options);
        }
        if (command.simulates) {
            declare_long_options(*own, options, launch);
        }
    }
    declare_own_options(parser, options, launch);
    declare_study_options(*parser.get_subcommand("study"), options.study, launch);

    std::vector<std::string> arguments(argv + 1, argv + argc);
    std::ranges::copy_if(arguments, std::back_inserter(options.study.flags),
                         [](const std::string& word) { return is_kokkos_flag(word) || word == "--gpu-aware-mpi"; });
    std::erase_if(arguments, is_kokkos_flag);
    if (arguments.empty()) {
        throw InputError("no command given\n" + parser.help());
    }
    if (!arguments.front().starts_with('-')) {
        find_command(arguments.front()); // The parser would only say that a command is missing.
    }
    try {
        std::ranges::reverse(arguments); // It takes them from the back.
        parser.parse(arguments);
    } catch (const CLI::Success& request) {
        parser.exit(request);
        return;
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see krene --help");
    }

    const Command& command = find_command(parser.get_subcommands().front()->get_name());
    if (command.simulates || command.name == "view" || options.gradient) {
        restart_with_brief_spinning(argv);
    }
    keep_libraries_on_one_thread();
    if (launch.wall_time) {
        stop_within(*launch.wall_time);
    }
    options.ranks = Ranks::all();
    if (!options.ranks.is_first()) {
        discard_standard_output();
    }
    const Runtime runtime(argc, argv, options.ranks, launch.gpu_aware_mpi);
    if (launch.planned_ranks) {
        options.ranks = Ranks::imagined(*launch.planned_ranks);
    }
    command.execute(options);
}

} // namespace
} // namespace krene::app

int main(int argc, char** argv) {
    using enum krene::ExitStatus;
    try {
        krene::app::execute(argc, argv);
        return krene::leave(success);
    } catch (const krene::InputError& error) {
        return krene::leave(bad_input, error.what());
    } catch (const krene::Interrupted& error) {
        return krene::leave(resumable, error.what());
    } catch (const std::bad_alloc&) {
        return krene::leave(failed, "out of memory");
    } catch (const std::exception& error) {
        return krene::leave(failed, error.what());
    }
}
