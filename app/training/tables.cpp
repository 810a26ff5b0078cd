#include <krene/app/training/tables.hpp>

#include <krene/core/io/csv.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace krene::app {
namespace {

std::string score_header(const Objective& objective) {
    std::string header = "loss";
    for (const ObjectiveTerm& term : objective) {
        header += ',' + io::csv_cell(term.name);
    }
    return header;
}

std::string score_cells(const Score& score) {
    return fmt::format("{},{}", score.loss, fmt::join(score.terms, ","));
}

} // namespace

std::vector<std::pair<std::string, Statistics>> statistics_of(const Objective& objective,
                                                              std::span<const Score> scores) {
    std::vector<double> values(scores.size());
    std::ranges::transform(scores, values.begin(), &Score::loss);
    std::vector<std::pair<std::string, Statistics>> statistics{{"loss", Statistics::of(values)}};
    for (std::size_t term = 0; term < objective.size(); ++term) {
        std::ranges::transform(scores, values.begin(), [&](const Score& score) { return score.terms[term]; });
        statistics.emplace_back(objective[term].name, Statistics::of(values, objective[term].weight));
    }
    return statistics;
}

std::string loss_table(const Objective& objective, const TrainingState& state) {
    std::string table = fmt::format("update,{},gradient\n", score_header(objective));
    for (std::size_t update = 0; update < state.history.size(); ++update) {
        const auto& [score, gradient] = state.history[update];
        table += fmt::format("{},{},{}\n", update, score_cells(score), gradient);
    }
    return table;
}

io::Plot loss_plot(const Objective& objective, const TrainingState& state) {
    io::Plot plot{.title = "Loss in training", .x = {"Updates"}, .y = {"Mean over the batch", true}};
    const auto add_curve = [&](const std::string& name, const auto& value_of) {
        plot.curves.push_back({name});
        for (std::size_t update = 0; update < state.history.size(); ++update) {
            const double value = value_of(state.history[update].score);
            plot.curves.back().points.push_back({static_cast<double>(update), value});
            plot.y.logarithmic = plot.y.logarithmic && value > 0;
        }
    };
    add_curve("loss", [](const Score& score) { return score.loss; });
    for (std::size_t term = 0; term < objective.size() && objective.size() > 1; ++term) {
        const std::string& name = objective[term].name;
        if (const double weight = objective[term].weight; weight != 0) {
            add_curve(weight == 1 ? name : fmt::format("{} × {}", weight, name),
                      [&](const Score& score) { return weight * score.terms[term]; });
        }
    }
    return plot;
}

std::string unseen_table(const TrainingPlan& plan, std::span<const Verdict> verdicts) {
    const TargetDistribution::Targets targets = plan.settings.targets.for_validation(plan.settings.seed);
    std::string table = "controller,";
    for (const char axis : std::string_view("xyz").substr(0, targets.front().size())) {
        table += fmt::format("target.{},", axis);
    }
    table += score_header(plan.objective) + '\n';
    for (const auto& [name, scores] : verdicts) {
        for (std::size_t i = 0; i < targets.size(); ++i) {
            table += fmt::format("{},{}{}{}\n", io::csv_cell(name), fmt::join(targets[i], ","),
                                 targets[i].empty() ? "" : ",", score_cells(scores[i]));
        }
    }
    return table;
}

} // namespace krene::app
