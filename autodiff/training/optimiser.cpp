#include <krene/autodiff/training/optimiser.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace krene {

double length_of(std::span<const double> vector) {
    return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

std::vector<double> Optimiser::combine(std::span<const std::vector<double>> samples) const {
    std::vector<double> mean(samples.front().size());
    for (const std::vector<double>& sample : samples) {
        const double kept = sample_clip ? *sample_clip / std::max(length_of(sample), *sample_clip) : 1;
        for (std::size_t i = 0; i < mean.size(); ++i) {
            mean[i] += sample[i] * kept / static_cast<double>(samples.size());
        }
    }
    if (clip) {
        std::ranges::transform(mean, mean.begin(), [&](double value) { return std::clamp(value, -*clip, *clip); });
    }
    return mean;
}

double Optimiser::rate_at(int update, int updates) const {
    const double progress = static_cast<double>(update) / std::max(updates - 1, 1);
    return rate * std::lerp(decay, 1.0, (1 + std::cos(std::numbers::pi * progress)) / 2);
}

void Optimiser::descend(std::span<double> values, std::span<const double> gradient, Moments& moments, int update,
                        int updates) const {
    const double step = rate_at(update, updates);
    if (method == Method::sgd) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] -= step * gradient[i];
        }
        return;
    }

    // Kingma and Ba (2015).
    auto& [first, second] = moments;
    first.resize(values.size());
    second.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        first[i] = std::lerp(gradient[i], first[i], betas[0]);
        second[i] = std::lerp(gradient[i] * gradient[i], second[i], betas[1]);
    }
    const double first_bias = 1 - std::pow(betas[0], update + 1);
    const double second_bias = 1 - std::pow(betas[1], update + 1);
    // Relative, because a loss in SI units may have any size.
    const double epsilon =
        (1e-8 * std::sqrt(std::ranges::max(second) / second_bias)) + std::numeric_limits<double>::min();
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] -= step * (first[i] / first_bias) / (std::sqrt(second[i] / second_bias) + epsilon);
    }
}

} // namespace krene
