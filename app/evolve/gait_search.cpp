#include <krene/app/evolve/search.hpp>

#include <krene/app/console.hpp>
#include <krene/app/evolve/colony_map.hpp>
#include <krene/app/evolve/film_strip.hpp>
#include <krene/app/evolve/genome_file.hpp>
#include <krene/app/stored_format.hpp>
#include <krene/app/training/planner.hpp>
#include <krene/app/units.hpp>
#include <krene/core/io/plot.hpp>
#include <krene/core/runtime.hpp>
#include <krene/search/genetic.hpp>

#include <algorithm>
#include <bit>
#include <iostream>

namespace krene::app {
namespace {

constexpr const char* table_name = "fitness.csv";
constexpr const char* plot_name = "fitness.svg";
constexpr const char* map_name = "colonies.svg";
constexpr const char* film_name = "gait.svg";

std::string champion_name(std::size_t rank) {
    return fmt::format("champions/{:02}.json", rank + 1);
}

std::string fitness_table(const std::vector<search::Generation>& history) {
    std::string table = "generation,rollouts,champion,best,mean,colonies,non_finite\n";
    for (std::size_t g = 0; g < history.size(); ++g) {
        const auto& [champion, best, mean, colonies, rollouts, non_finite] = history[g];
        table += fmt::format("{},{},{},{},{},{},{}\n", g, rollouts, champion, best, mean, colonies, non_finite);
    }
    return table;
}

io::Plot fitness_plot(const std::vector<search::Generation>& history) {
    io::Plot plot{.title = "Fitness in evolution",
                  .x = {"Generation"},
                  .y = {"Metres"},
                  .curves = {{"best"}, {"champion"}, {"mean"}}};
    for (std::size_t g = 0; g < history.size(); ++g) {
        auto curve = plot.curves.begin();
        for (const double fitness : {history[g].best, history[g].champion, history[g].mean}) {
            (curve++)->points.push_back({static_cast<double>(g), fitness});
        }
    }
    return plot;
}

/// Ngo and Marks's search for a creature's behaviour.
class GaitSearch final : public Search {
public:
    GaitSearch(const search::Creature& creature, const search::GeneticSettings& settings, int generations)
        : creature_(creature), settings_(settings), generations_(generations),
          algorithm_(search::make_genetic_algorithm(creature, settings)) {}

    void print_plan() const override {
        print_row("method", settings_.is_random_search ? "random search" : "genetic algorithm");
        print_row("genomes", fmt::format("{}, on a grid of {} x {}", settings_.population,
                                         settings_.population / settings_.rows(), settings_.rows()));
        print_row("generations", std::to_string(generations_));
        print_row("steps in a rollout", std::to_string(creature_.body.steps()));
    }

    [[nodiscard]] std::vector<std::string> files() const override {
        return {best_name, "champions/[0-9][0-9].json", table_name, plot_name, map_name, film_name};
    }

    [[nodiscard]] int generation() const override { return static_cast<int>(found().history.size()) - 1; }
    [[nodiscard]] bool finished() const override { return generation() >= generations_; }
    [[nodiscard]] std::string status() const override {
        return fmt::format("best {:.3g} m", found().history.back().best);
    }

    void advance(const std::filesystem::path& /*folder*/) override {
        algorithm_->advance();
        // Colonies spread fastest early on, so the map keeps generations 1, 2, 4, 8 and so on, and the latest.
        std::erase_if(maps_, [](const auto& map) { return !std::has_single_bit(static_cast<unsigned>(map.first)); });
        maps_[generation()] = found().colonies;
    }

    void keep(Archive& archive) override {
        search::GeneticState state = algorithm_->state();
        std::vector<std::pair<int, std::vector<int>>> maps(maps_.begin(), maps_.end());
        state.keep(archive);
        archive.each("maps", maps, [&](auto& map) {
            archive("maps.generation", map.first);
            archive("maps.colonies", map.second);
        });
        if (!archive.is_loading()) {
            return;
        }
        algorithm_->resume(state);
        maps_ = {maps.begin(), maps.end()};
        expect(
            std::ranges::all_of(maps_, [&](const auto& map) { return std::ssize(map.second) == settings_.population; }),
            "the saved colonies do not fit this scene");
    }

    void write(io::OutputFolder& folder) const override {
        const search::Champions& champions = found().champions;
        folder.write(table_name, fitness_table(found().history));
        if (champions.empty()) {
            return;
        }
        folder.write(best_name, to_json(champions.front(), creature_));
        for (std::size_t rank = 0; rank < champions.size(); ++rank) {
            folder.write(champion_name(rank), to_json(champions[rank], creature_));
        }
        folder.write(plot_name, io::to_svg(fitness_plot(found().history)));
        folder.write(map_name, colony_map(maps_, settings_.rows(), champions));
        folder.write(film_name, film_strip(creature_, champions.front()));
    }

    void conclude(io::OutputFolder& /*folder*/) override {
        if (found().champions.empty()) {
            throw RunError("no rollout was finite; try krene run on the scene to see when it fails");
        }
    }

    [[nodiscard]] Json results() const override {
        const search::Generation last = found().history.empty() ? search::Generation() : found().history.back();
        Json json{{"generations", std::max(generation(), 0)},
                  {"rollouts", last.rollouts},
                  {"non_finite_rollouts", last.non_finite},
                  {"figure_length", creature_.body.figure.length()},
                  {"champions", Json::array()}};
        for (const search::Champion& champion : found().champions) {
            json["champions"].push_back({{"file", champion_name(json["champions"].size())},
                                         {"colony", champion.colony},
                                         {"fitness", champion.fitness},
                                         {"fitness_at_quarter_step", champion.at_quarter_step}});
        }
        return json;
    }

    void print_outcome(const std::filesystem::path& folder) const override {
        if (found().champions.empty()) {
            return;
        }
        const search::Generation& last = found().history.back();
        std::cout << fmt::format("{} rollouts, of which {} were not finite. The champions:\n", last.rollouts,
                                 last.non_finite);
        for (const search::Champion& champion : found().champions) {
            print_row(fmt::format("colony {}", champion.colony),
                      fmt::format("{:.4g} m, or {:.3g} lengths; {:.4g} m at a quarter of the step", champion.fitness,
                                  champion.fitness / creature_.body.figure.length(), champion.at_quarter_step));
        }
        std::cout << fmt::format("See {}, and replay it with krene run and --set behavior.file={}\n",
                                 (folder / film_name).string(), (folder / best_name).string());
    }

private:
    [[nodiscard]] const search::Findings& found() const { return algorithm_->findings(); }

    const search::Creature& creature_;
    search::GeneticSettings settings_;
    int generations_;
    std::unique_ptr<search::GeneticAlgorithm> algorithm_;
    ColonyMaps maps_;
};

} // namespace

std::unique_ptr<Search> make_gait_search(const Simulation& simulation, Ranks ranks) {
    require(simulation.creature != nullptr, "evolve.method", "only a linkage has genomes; use \"cma_es\"");
    require(simulation.genome_origin.empty(), "behavior.file", "evolution starts from scratch; leave this key out");
    const search::Creature& creature = *simulation.creature;
    const auto can_turn = [](const linkage::Figure::Link& link) { return link.max_angle > link.min_angle; };
    require(std::ranges::any_of(creature.body.figure.links, can_turn), "rod",
            "the figure has no joint that can turn, so there is no behaviour to evolve");

    const EvolveScene& evolve = simulation.training.evolve;
    constexpr double bytes_per_gene = 80; // Two generations on the device, and a restart on its way to the disk
    const double bytes = bytes_per_gene * creature.layout().size() * *evolve.population;
    const auto available = static_cast<double>(available_memory());
    require(bytes <= available, "evolve.population",
            fmt::format("needs about {}, and {} is available", with_prefix(bytes, "B"), with_prefix(available, "B")));
    const search::GeneticSettings settings{.population = *evolve.population,
                                           .champions = *evolve.champions,
                                           .seed = static_cast<std::uint64_t>(evolve.seed),
                                           .is_random_search = evolve.method == EvolveScene::Method::random,
                                           .ranks = ranks};
    return std::make_unique<GaitSearch>(creature, settings, evolve.generations);
}

} // namespace krene::app
