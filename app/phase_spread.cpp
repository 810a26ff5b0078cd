#include <krene/app/phase_spread.hpp>

#include <algorithm>
#include <numeric>
#include <sstream>

namespace krene::app {

std::vector<PhaseSpread> spread_over(const Ranks& ranks, std::span<const PhaseTime> own) {
    std::string names;
    for (const PhaseTime& phase : own) {
        names += phase.name + '\n';
    }
    std::vector<PhaseSpread> spreads;
    std::istringstream lines(ranks.concatenate(names));
    for (std::string name; std::getline(lines, name);) {
        if (std::ranges::find(spreads, name, &PhaseSpread::name) != spreads.end()) {
            continue;
        }
        double seconds = 0;
        for (const PhaseTime& phase : own) {
            seconds += phase.name == name ? phase.seconds : 0;
        }
        const std::vector<double> all = ranks.gather(seconds);
        spreads.push_back({.name = name,
                           .least = std::ranges::min(all),
                           .mean = std::reduce(all.begin(), all.end()) / ranks.size(),
                           .most = std::ranges::max(all)});
    }
    return spreads;
}

} // namespace krene::app
