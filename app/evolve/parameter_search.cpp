#include <krene/app/evolve/search.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/evolve/search_space.hpp>
#include <krene/app/stored_format.hpp>
#include <krene/app/training/json_files.hpp>
#include <krene/app/training/planner.hpp>
#include <krene/app/training/reports.hpp>
#include <krene/core/io/csv.hpp>
#include <krene/search/cma_es.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace krene::app {
namespace {

/// How a generation did. The counts are of all so far.
struct Record {
    std::int64_t rollouts = 0;
    std::int64_t non_finite = 0;
    double spread = 0;
    double median = 0;
    double best = 0;
    std::vector<double> terms; ///< Of the best.
};

/// A failed candidate has an infinite loss.
Score mean_of(const Objective& objective, const Scorer::Scores& scores) {
    if (!scores) {
        return {.loss = HUGE_VAL, .terms = std::vector(objective.size(), std::nan(""))};
    }
    const auto statistics = statistics_of(objective, *scores);
    Score mean{.loss = statistics.front().second.mean, .terms = {}};
    for (const auto& [name, term] : std::span(statistics).subspan(1)) {
        mean.terms.push_back(term.mean);
    }
    return mean;
}

/// CMA-ES over a scene's named parameters.
class ParameterSearch final : public Search {
public:
    ParameterSearch(const TrainingPlan& plan, std::unique_ptr<Scorer> scorer)
        : plan_(plan), scorer_(std::move(scorer)), space_(plan, *scorer_), best_(space_.start()),
          population_(
              plan.evolve.population.value_or(search::CmaEs::default_population(static_cast<int>(best_.size())))),
          strategy_(space_.start(), space_.spreads(), population_, plan.evolve.seed) {}

    void print_plan() const override {
        print_row("method", "CMA-ES");
        print_row("searched", fmt::format("{} ({} value{})", fmt::join(SearchSpace::names(plan_), ", "), best_.size(),
                                          best_.size() == 1 ? "" : "s"));
        print_row("generations", fmt::format("{}, of {} candidates", plan_.evolve.generations, population_));
    }

    [[nodiscard]] std::vector<std::string> files() const override {
        return {best_name, loss_table_name, loss_plot_name, unseen_name};
    }
    [[nodiscard]] int generation() const override { return static_cast<int>(history_.size()); }
    [[nodiscard]] std::string status() const override { return fmt::format("loss {:.4g}", history_.back().best); }

    [[nodiscard]] bool finished() const override {
        return generation() >= plan_.evolve.generations || strategy_.has_converged();
    }

    /// The candidates share their targets, so that luck of the draw does not enter their ranking.
    void advance(const std::filesystem::path& folder) override {
        const auto points = strategy_.ask();
        std::vector<Candidate> candidates(points.size());
        std::ranges::transform(points, candidates.begin(),
                               [&](const auto& point) { return space_.candidate_at(point); });
        const auto targets =
            scorer_->targets().for_update(generation(), has_box() ? plan_.batch() : 1, plan_.settings.seed);
        const std::vector<Scorer::Scores> scores = scorer_->score(candidates, targets, folder);

        std::vector<double> losses(scores.size());
        std::ranges::transform(scores, losses.begin(),
                               [&](const auto& own) { return mean_of(plan_.objective, own).loss; });
        strategy_.tell(losses);

        // On changing targets the least loss is partly luck, and the mean of the distribution is the better bet.
        const auto winner = std::ranges::min_element(losses) - losses.begin();
        if (losses[winner] < least_loss() || has_box()) {
            best_ = has_box() ? strategy_.state().mean : points[winner];
        }
        Record record = history_.empty() ? Record() : history_.back();
        record.rollouts += std::ssize(points) * std::ssize(targets);
        record.non_finite += std::ranges::count(losses, HUGE_VAL);
        record.spread = strategy_.spread();
        record.best = losses[winner];
        record.terms = mean_of(plan_.objective, scores[winner]).terms;
        std::ranges::sort(losses);
        record.median = losses[losses.size() / 2];
        history_.push_back(record);
    }

    void keep(Archive& archive) override {
        search::CmaEs::State state = strategy_.state();
        archive("generation", state.generation);
        archive("mean", state.mean);
        archive("step_size", state.step_size);
        archive("covariance", state.covariance);
        archive("step_path", state.step_path);
        archive("covariance_path", state.covariance_path);
        archive.fixed("best", best_.data(), best_.size());
        archive.each("history", history_, [&](Record& record) {
            archive("history.rollouts", record.rollouts);
            archive("history.non_finite", record.non_finite);
            archive("history.spread", record.spread);
            archive("history.median", record.median);
            archive("history.best", record.best);
            archive("history.terms", record.terms);
        });
        if (archive.is_loading()) {
            strategy_.resume(state);
        }
    }

    void write(io::OutputFolder& folder) const override {
        std::string table = "generation,rollouts,non_finite,spread,median,loss";
        for (const ObjectiveTerm& term : plan_.objective) {
            table += ',' + io::csv_cell(term.name);
        }
        table += '\n';
        io::Plot plot{
            .title = "Loss in evolution", .x = {"Rollouts"}, .y = {"Loss", true}, .curves = {{"best"}, {"median"}}};
        for (std::size_t g = 0; g < history_.size(); ++g) {
            const auto& [rollouts, non_finite, spread, median, best, terms] = history_[g];
            table += fmt::format("{},{},{},{},{},{},{}\n", g + 1, rollouts, non_finite, spread, median, best,
                                 fmt::join(terms, ","));
            plot.curves[0].points.push_back({static_cast<double>(rollouts), best});
            plot.curves[1].points.push_back({static_cast<double>(rollouts), median});
            plot.y.logarithmic = plot.y.logarithmic && best > 0;
        }
        folder.write(loss_table_name, table);
        folder.write(loss_plot_name, io::to_svg(plot));
        folder.write(best_name, app::to_json(space_.candidate_at(best_)));
    }

    void conclude(io::OutputFolder& folder) override {
        const Candidate best = space_.candidate_at(best_);
        const auto scores =
            scorer_->score({&best, 1}, scorer_->targets().for_validation(plan_.settings.seed), folder.path());
        if (!scores.front() || (!history_.empty() && least_loss() == HUGE_VAL)) {
            throw RunError(
                "the search found no candidate with a finite loss; try a smaller evolve.spread, or krene run "
                "on the scene to see whether it fails as it is");
        }
        verdict_ = {.name = best_name, .scores = *scores.front()};
        if (has_box()) {
            folder.write(unseen_name, unseen_table(plan_, {&*verdict_, 1}));
        }
    }

    [[nodiscard]] Json results() const override {
        const Record last = history_.empty() ? Record() : history_.back();
        Json json{{"generations", generation()},
                  {"population", population_},
                  {"rollouts", last.rollouts},
                  {"non_finite_candidates", last.non_finite},
                  {"parameters", parameters_to_json(space_.candidate_at(best_).parameters)}};
        if (verdict_) {
            json["unseen_targets"] = verdict_->scores.size();
            json["unseen"] = statistics_to_json(plan_.objective, verdict_->scores);
        }
        return json;
    }

    void print_outcome(const std::filesystem::path& folder) const override {
        if (history_.empty()) {
            return;
        }
        std::cout << fmt::format("{} rollouts in {} generations{}; {} candidates failed or were not finite\n",
                                 history_.back().rollouts, generation(),
                                 strategy_.has_converged() ? ", to convergence" : "", history_.back().non_finite);
        const Candidate best = space_.candidate_at(best_);
        print_parameters(best.parameters);
        if (verdict_) {
            print_verdict(plan_.objective, *verdict_, has_box());
            std::cout << fmt::format("Replay it with krene run {} {}\n", (folder / scene_name).string(),
                                     scorer_->replay_options(best, folder / best_name));
        }
    }

private:
    [[nodiscard]] bool has_box() const { return !scorer_->targets().min.empty(); }

    [[nodiscard]] double least_loss() const {
        return history_.empty() ? HUGE_VAL : std::ranges::min_element(history_, {}, &Record::best)->best;
    }

    const TrainingPlan& plan_;
    std::unique_ptr<Scorer> scorer_;
    SearchSpace space_;
    std::vector<double> best_;
    int population_;
    search::CmaEs strategy_;
    std::vector<Record> history_;
    std::optional<Verdict> verdict_;
};

} // namespace

std::unique_ptr<Search> make_parameter_search(const Simulation& simulation, const std::atomic<bool>& stop,
                                              Ranks ranks) {
    const TrainingPlan& plan = simulation.training;
    const std::vector<std::string>& names = SearchSpace::names(plan);
    require(!plan.objective.empty(), "objective", "CMA-ES needs at least one [[objective]]");
    require(!names.empty(), "evolve.parameters", "there is nothing to search; name a parameter, or add a [controller]");
    const bool fits_batch = std::ranges::all_of(names, [&](const std::string& name) {
        return plan.ports.parameter_sizes.contains(name) ||
               (name == TrainingSettings::controller && plan.start.controller);
    });
    return std::make_unique<ParameterSearch>(plan, fits_batch ? make_batch_scorer(simulation, stop, ranks)
                                                              : make_scene_scorer(simulation, stop, ranks));
}

} // namespace krene::app
