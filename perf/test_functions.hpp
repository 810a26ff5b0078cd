#pragma once

// The standard problems on which CMA-ES is compared. perf/peers/cma_search.py has the same.

#include <krene/search/cma_es.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace krene::perf {

using TestFunction = double (*)(std::span<const double>);

inline double sphere(std::span<const double> x) {
    return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

inline double ellipsoid(std::span<const double> x) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        sum += std::pow(1e6, static_cast<double>(i) / static_cast<double>(x.size() - 1)) * x[i] * x[i];
    }
    return sum;
}

inline double rosenbrock(std::span<const double> x) {
    double sum = 0;
    for (std::size_t i = 0; i + 1 < x.size(); ++i) {
        sum += (100 * std::pow((x[i] * x[i]) - x[i + 1], 2)) + std::pow(1 - x[i], 2);
    }
    return sum;
}

/// Until a value is below 1e-8, from 0.5 with a spread of 0.5 in each coordinate, over 21 seeds. A run that ends in a
/// local minimum counts as endless.
inline double median_evaluations(TestFunction function, int dimensions) {
    const int population = search::CmaEs::default_population(dimensions);
    const std::vector<double> half(dimensions, 0.5);
    std::vector<double> counts;
    for (int seed = 1; seed <= 21; ++seed) {
        search::CmaEs strategy(half, half, population, seed);
        std::vector<double> losses(population, HUGE_VAL);
        while (std::ranges::min(losses) >= 1e-8 && strategy.state().generation < 400 * dimensions) {
            std::ranges::transform(strategy.ask(), losses.begin(), function);
            strategy.tell(losses);
        }
        counts.push_back(std::ranges::min(losses) < 1e-8 ? population * strategy.state().generation : HUGE_VAL);
    }
    std::ranges::sort(counts);
    return counts[counts.size() / 2];
}

} // namespace krene::perf
