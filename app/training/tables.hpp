#pragma once

#include <krene/app/training/plan.hpp>
#include <krene/autodiff/training/validation.hpp>
#include <krene/core/io/plot.hpp>

#include <span>
#include <string>
#include <utility>
#include <vector>

namespace krene::app {

inline constexpr const char* loss_table_name = "loss.csv";
inline constexpr const char* loss_plot_name = "loss.svg";
inline constexpr const char* unseen_name = "unseen.csv";

/// How a candidate did on each unseen target.
struct Verdict {
    std::string name;
    std::vector<Score> scores;
};

/// Of the loss and then of each term, by name.
std::vector<std::pair<std::string, Statistics>> statistics_of(const Objective& objective,
                                                              std::span<const Score> scores);

std::string loss_table(const Objective& objective, const TrainingState& state);
io::Plot loss_plot(const Objective& objective, const TrainingState& state);
std::string unseen_table(const TrainingPlan& plan, std::span<const Verdict> verdicts);

} // namespace krene::app
