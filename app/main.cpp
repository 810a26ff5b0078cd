#include <krene/app/commands.hpp>
#include <krene/app/process.hpp>
#include <krene/app/scene/spelling.hpp>
#include <krene/autodiff/training/rollout.hpp>
#include <krene/core/error.hpp>
#include <krene/core/runtime.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <new>

namespace krene::app {
namespace {

enum ExitStatus : std::uint8_t { success = 0, failed = 1, bad_input = 2, resumable = 3 };

struct Command {
    std::string_view name;
    std::string_view purpose;
    void (*execute)(const Options&);
    bool takes_scene;
    bool simulates;
};

constexpr std::array<Command, 6> commands{{
    {"run", "Simulate a scene", run_command, true, true},
    {"train", "Optimise a scene's controller or parameters by gradient", train_command, true, true},
    {"evolve", "Evolve a creature's gait, or optimise parameters without a gradient", evolve_command, true, true},
    {"reduce", "Build a soft body's reduced model, and test it", reduce_command, true, true},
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

CLI::Option* declare_resume(CLI::App& parser, Options& options) {
    return parser.add_flag("--resume", options.resume, "Continue the work in the output folder")
        ->needs("--out")
        ->excludes("--overwrite");
}

void declare_training_options(CLI::App& train, CLI::App& check, Options& options) {
    CLI::Option* resume = declare_resume(train, options);
    train.add_option("--validate", options.validate, "Judge saved controllers together, and train nothing")
        ->type_name("FILE")
        ->excludes(resume);
    check.add_flag("--gradient", options.gradient, "Also compare the adjoint with central differences");
}

int execute(int argc, char** argv) {
    Options options;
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
    }
    declare_training_options(*parser.get_subcommand("train"), *parser.get_subcommand("check"), options);
    declare_resume(*parser.get_subcommand("evolve"), options);

    std::vector<std::string> arguments(argv + 1, argv + argc);
    std::erase_if(arguments, is_kokkos_flag);
    if (arguments.empty()) {
        std::cerr << parser.help();
        return bad_input;
    }
    if (!arguments.front().starts_with('-')) {
        find_command(arguments.front()); // The parser would only say that a command is missing.
    }
    try {
        std::ranges::reverse(arguments); // It takes them from the back.
        parser.parse(arguments);
    } catch (const CLI::Success& request) {
        return parser.exit(request);
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see krene --help");
    }

    const Command& command = find_command(parser.get_subcommands().front()->get_name());
    if (command.simulates || options.gradient) {
        restart_with_brief_spinning(argv);
    }
    const Runtime runtime(argc, argv);
    command.execute(options);
    return success;
}

int report(const char* message, ExitStatus status) {
    std::cerr << "krene: " << message << '\n';
    return status;
}

} // namespace
} // namespace krene::app

int main(int argc, char** argv) {
    namespace app = krene::app;
    try {
        return app::execute(argc, argv);
    } catch (const krene::InputError& error) {
        return app::report(error.what(), app::bad_input);
    } catch (const krene::Interrupted& error) {
        return app::report(error.what(), app::resumable);
    } catch (const std::bad_alloc&) {
        return app::report("out of memory", app::failed);
    } catch (const std::exception& error) {
        return app::report(error.what(), app::failed);
    }
}
