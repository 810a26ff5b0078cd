#include <krene/search/genetic.hpp>

#include <krene/core/error.hpp>
#include <krene/search/arena.hpp>
#include <krene/search/breeder.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace krene::search {
namespace {

constexpr int climbs = 4;

/// The kernels of one round, which reads `parents` and writes `children`.
template <class Real>
struct Round {
    Breeder<Real> breeder;
    Population<Real> parents;
    Population<Real> children;
    std::uint64_t seed;
    int number;

    void randomise() const {
        const Round round = *this;
        Kokkos::parallel_for(
            "search: randomise", parents.size(), KOKKOS_LAMBDA(int self) {
                Dice dice(round.seed, round.number, self);
                round.breeder.randomise(round.children.genes.column(self), dice);
            });
    }

    void climb() const {
        const Round round = *this;
        Kokkos::parallel_for(
            "search: climb", parents.size(), KOKKOS_LAMBDA(int self) {
                Dice dice(round.seed, round.number, self);
                round.children.genes.copy_column(self, round.parents.genes);
                round.breeder.add_a_move(round.children.genes.column(self), round.parents.glimpses.column(self), dice);
            });
    }

    /// A genome that meets no fitter one stays as it is.
    void breed(Grid grid, const Kokkos::View<int*>& colonies, const Kokkos::View<int*>& next_colonies) const {
        const Round round = *this;
        Kokkos::parallel_for(
            "search: breed", parents.size(), KOKKOS_LAMBDA(int self) {
                const Population<Real>& old = round.parents;
                Dice dice(round.seed, round.number, self);
                const int mate = grid.choose_mate(self, old.fitness.row(0), dice);
                next_colonies(self) = colonies(mate);
                if (mate == self) {
                    round.children.genes.copy_column(self, old.genes);
                    return;
                }
                const Column<Real> child = round.children.genes.column(self);
                round.breeder.cross(old.genes.column(self), old.genes.column(mate), child, dice);
                round.breeder.mutate(child, old.glimpses.column(mate), dice);
            });
    }

    /// Each child that is less fit than its parent gives way to it.
    void keep_the_fitter() const {
        const Population<Real> old = parents;
        const Population<Real> young = children;
        Kokkos::parallel_for(
            "search: keep the fitter", old.size(), KOKKOS_LAMBDA(int self) {
                if (young.fitness.row(0)[self] < old.fitness.row(0)[self]) {
                    young.genes.copy_column(self, old.genes);
                    young.glimpses.copy_column(self, old.glimpses);
                    young.fitness.copy_column(self, old.fitness);
                }
            });
    }
};

template <class Real>
class Evolution final : public GeneticAlgorithm {
public:
    Evolution(const Creature& creature, const GeneticSettings& settings)
        : creature_(creature), settings_(settings), breeder_(creature),
          share_(settings.ranks.share_of(settings.population)), arena_(creature, share_.size()),
          own_(creature.layout(), settings.ranks.are_several() ? share_.size() : 0),
          living_(creature.layout(), settings.population), young_(creature.layout(), settings.population),
          colonies_("search: colonies", settings.population),
          next_colonies_("search: next colonies", settings.population) {
        findings_.fitness.resize(settings.population);
        findings_.colonies.resize(settings.population);
        std::iota(findings_.colonies.begin(), findings_.colonies.end(), 0);
        copy_to(colonies_, findings_.colonies.data());
    }

    void advance() override {
        const auto generation = static_cast<int>(findings_.history.size());
        Generation record = generation > 0 ? findings_.history.back() : Generation();
        for (int round = generation > 0 ? climbs + generation : 0; round <= climbs + generation; ++round) {
            play({breeder_, living_, young_, settings_.seed, round}, record);
            std::swap(living_, young_);
        }
        findings_.fitness = living_.fitness.download();
        copy_from(colonies_, findings_.colonies.data());
        crown_champions(generation);
        take_census(record);
        findings_.history.push_back(record);
    }

    [[nodiscard]] const Findings& findings() const override { return findings_; }

    [[nodiscard]] GeneticState state() const override {
        return {.findings = findings_, .genes = living_.genes.download(), .glimpses = living_.glimpses.download()};
    }

    void resume(const GeneticState& state) override {
        const auto size = static_cast<std::size_t>(settings_.population);
        const auto is_whole = [&](const Champion& best) { return std::ssize(best.genome) == living_.genes.rows(); };
        if (state.genes.size() != size * living_.genes.rows() ||
            state.glimpses.size() != size * living_.glimpses.rows() || state.findings.fitness.size() != size ||
            state.findings.colonies.size() != size || !std::ranges::all_of(state.findings.champions, is_whole)) {
            throw InputError("the saved population does not fit this scene");
        }
        findings_ = state.findings;
        living_.genes.upload(state.genes);
        living_.glimpses.upload(state.glimpses);
        living_.fitness.upload(findings_.fitness);
        copy_to(colonies_, findings_.colonies.data());
    }

private:
    /// Round 0 is random, the next four climb, and the rest breed.
    void play(const Round<Real>& round, Generation& record) {
        const bool breeds = round.number > climbs && !settings_.is_random_search;
        if (breeds) {
            round.breed({settings_.population / settings_.rows(), settings_.rows()}, colonies_, next_colonies_);
            std::swap(colonies_, next_colonies_);
        } else if (round.number == 0 || settings_.is_random_search) {
            round.randomise();
        } else {
            round.climb();
        }

        // The next round mutates by these glimpses. A climb wants the end of the trajectory.
        Dice dice(settings_.seed, round.number, settings_.population);
        const double first = round.number < climbs ? 1 - 1e-12 : dice.uniform(0, 1);
        evaluate({.first = first, .second = dice.uniform(0, 1)});
        record.rollouts += settings_.population;
        record.non_finite += std::ranges::count_if(young_.fitness.download(), [](double f) { return std::isinf(f); });
        if (!breeds && round.number > 0) {
            round.keep_the_fitter();
        }
    }

    void evaluate(Moments moments) {
        if (!settings_.ranks.are_several()) {
            arena_.evaluate(young_, moments);
            return;
        }
        own_.genes.copy_part(young_.genes, static_cast<int>(share_.first));
        arena_.evaluate(own_, moments);
        young_.glimpses.upload(settings_.ranks.concatenate(own_.glimpses.download()));
        young_.fitness.upload(settings_.ranks.concatenate(own_.fitness.download()));
    }

    void take_census(Generation& record) const {
        double sum = 0;
        double finite = 0;
        for (const double fitness : findings_.fitness) {
            sum += std::isfinite(fitness) ? fitness : 0;
            finite += std::isfinite(fitness) ? 1 : 0;
        }
        record.best = std::ranges::max(findings_.fitness);
        record.champion = findings_.champions.empty() ? std::nan("") : findings_.champions.front().fitness;
        record.mean = sum / finite;
        record.colonies = static_cast<int>(std::set(findings_.colonies.begin(), findings_.colonies.end()).size());
    }

    void crown_champions(int generation) {
        Champions& champions = findings_.champions;
        Champions contenders;
        for (const int place :
             worth_confirming(findings_.fitness, findings_.colonies, champions, settings_.champions)) {
            contenders.push_back({.colony = findings_.colonies[place],
                                  .generation = generation,
                                  .fitness = findings_.fitness[place],
                                  .genome = living_.genes.download(place, 1)});
        }
        confirm(creature_, contenders);
        for (const Champion& contender : contenders) {
            admit(contender, champions, settings_.champions);
        }
    }

    Creature creature_;
    GeneticSettings settings_;
    Breeder<Real> breeder_;
    Share share_;
    Arena<Real> arena_;
    Population<Real> own_; ///< This rank's share, if there are several.
    Population<Real> living_;
    Population<Real> young_;
    Kokkos::View<int*> colonies_;
    Kokkos::View<int*> next_colonies_;
    Findings findings_;
};

} // namespace

void GeneticState::keep(Archive& archive) {
    archive.each("history", findings.history, [&](Generation& record) {
        archive("history.champion", record.champion);
        archive("history.best", record.best);
        archive("history.mean", record.mean);
        archive("history.colonies", record.colonies);
        archive("history.rollouts", record.rollouts);
        archive("history.non_finite", record.non_finite);
    });
    archive.each("champions", findings.champions, [&](Champion& champion) {
        archive("champions.colony", champion.colony);
        archive("champions.generation", champion.generation);
        archive("champions.fitness", champion.fitness);
        archive("champions.at_half_step", champion.at_half_step);
        archive("champions.at_quarter_step", champion.at_quarter_step);
        archive("champions.genome", champion.genome);
    });
    archive("fitness", findings.fitness);
    archive("colonies", findings.colonies);
    archive("genes", genes);
    archive("glimpses", glimpses);
}

int GeneticSettings::rows() const {
    auto count = static_cast<int>(std::sqrt(population));
    while (population % count != 0) {
        --count;
    }
    return count;
}

std::unique_ptr<GeneticAlgorithm> make_genetic_algorithm(const Creature& creature, const GeneticSettings& settings) {
    if (creature.body.definition.precision == linkage::Precision::single) {
        return std::make_unique<Evolution<float>>(creature, settings);
    }
    return std::make_unique<Evolution<double>>(creature, settings);
}

} // namespace krene::search
