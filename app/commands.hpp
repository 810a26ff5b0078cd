#pragma once

#include <krene/core/distributed/ranks.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace krene::app {

/// What only `krene study` takes. A list that is empty has a default.
struct StudyOptions {
    std::vector<double> sizes{1e4, 1e5, 1e6};
    std::vector<int> threads;
    std::vector<int> ranks{1};
    int rank_threads = 1;
    std::vector<std::string> precisions;
    std::vector<std::string> neighbors;
    int develop = 300;
    int steps = 20;
    int repeats = 3;
    std::string name;
    std::string launcher;
    bool slurm = false;
    std::vector<std::string> flags;           ///< For every job, such as Kokkos's.
    std::vector<std::filesystem::path> merge; ///< Studies to compare, in place of making one.
    std::string job;                          ///< One to do, in place of planning them.
};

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
    StudyOptions study;
    Ranks ranks;
};

// Every rank calls a command. They need a live Runtime and print to standard output. They throw InputError for bad
// input, Interrupted for work that can be resumed, and any other exception for a failure.

void run_command(const Options& options);
void train_command(const Options& options);
void evolve_command(const Options& options);
void reduce_command(const Options& options);
void view_command(const Options& options);
void study_command(const Options& options);
void check_command(const Options& options);
void info_command(const Options& options);

} // namespace krene::app
