#include <krene/search/champions.hpp>

#include <krene/search/replay.hpp>

#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace krene::search {
namespace {

/// Confirming one costs six rollouts, so these add 5% to a generation of 4,096.
constexpr std::size_t most_contenders = 32;
constexpr int most_of_one_colony = 16;

/// What a genome of `colony` has to beat.
double bar_for(int colony, const Champions& champions, int most) {
    if (const auto own = std::ranges::find(champions, colony, &Champion::colony); own != champions.end()) {
        return own->confirmed();
    }
    return std::ssize(champions) < most ? -std::numeric_limits<double>::infinity() : champions.back().confirmed();
}

} // namespace

std::vector<int> worth_confirming(std::span<const double> fitness, std::span<const int> colonies,
                                  const Champions& champions, int most) {
    std::vector<int> ranking(fitness.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::sort(ranking, {}, [&](int place) { return std::pair(-fitness[place], place); });

    std::vector<int> places;
    std::map<int, int> taken;
    for (const int place : ranking) {
        // Relatives often differ only in pairs that never act.
        const bool is_twin =
            !places.empty() && fitness[place] == fitness[places.back()] && colonies[place] == colonies[places.back()];
        if (places.size() < most_contenders && !is_twin && fitness[place] > bar_for(colonies[place], champions, most) &&
            ++taken[colonies[place]] <= most_of_one_colony) {
            places.push_back(place);
        }
    }
    return places;
}

void confirm(const Creature& creature, Champions& contenders) {
    std::vector<Genome> genomes(contenders.size());
    std::ranges::transform(contenders, genomes.begin(), &Champion::genome);
    const std::vector<double> at_half = fitness_of(creature.with_step_times(0.5), genomes);
    const std::vector<double> at_quarter = fitness_of(creature.with_step_times(0.25), genomes);
    for (std::size_t k = 0; k < contenders.size(); ++k) {
        contenders[k].at_half_step = at_half[k];
        contenders[k].at_quarter_step = at_quarter[k];
    }
}

void admit(const Champion& contender, Champions& champions, int most) {
    if (contender.confirmed() > bar_for(contender.colony, champions, most)) {
        std::erase_if(champions, [&](const Champion& other) { return other.colony == contender.colony; });
        champions.insert(
            std::ranges::upper_bound(champions, contender.confirmed(), std::greater(), &Champion::confirmed),
            contender);
        champions.resize(std::min<std::size_t>(champions.size(), most));
    }
}

} // namespace krene::search
