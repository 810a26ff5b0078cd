#pragma once

#include <krene/core/distributed/ranks.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace krene::app {

struct Options {
    std::filesystem::path scene;
    std::vector<std::string> overrides;
    std::filesystem::path out; ///< Empty for a new folder.
    bool overwrite = false;
    bool resume = false;
    std::vector<std::filesystem::path> validate; ///< Controllers to judge, in place of training one.
    std::filesystem::path record;                ///< A picture or a film, in place of the window.
    bool gradient = false;
    std::optional<double> restart_interval; ///< In seconds.
    std::optional<int> writers;
    Ranks ranks;
};

// Every rank calls a command. They need a live Runtime and print to standard output. They throw InputError for bad
// input, Interrupted for work that can be resumed, and any other exception for a failure.

void run_command(const Options& options);
void train_command(const Options& options);
void evolve_command(const Options& options);
void reduce_command(const Options& options);
void view_command(const Options& options);
void check_command(const Options& options);
void info_command(const Options& options);

} // namespace krene::app
