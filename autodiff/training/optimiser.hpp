#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace krene {

struct Optimiser {
    enum class Method : std::uint8_t { adam, sgd };

    /// Adam's running means of the gradient and of its square. They start empty.
    struct Moments {
        std::vector<double> first;
        std::vector<double> second;
    };

    Method method = Method::adam;
    double rate = 0.03;
    double decay = 0.05; ///< The share of the rate that is left at the last update, reached along half a cosine.
    std::array<double, 2> betas{0.9, 0.999}; ///< How much of each moment Adam keeps from one update to the next.
    std::optional<double> sample_clip{};     ///< The most that one sample's gradient may have in length.
    std::optional<double> clip{};            ///< The most that their mean may have in any component.

    /// The mean of the samples' gradients, with both kinds of clipping.
    [[nodiscard]] std::vector<double> combine(std::span<const std::vector<double>> samples) const;

    /// Updates count from 0.
    [[nodiscard]] double rate_at(int update, int updates) const;

    void descend(std::span<double> values, std::span<const double> gradient, Moments& moments, int update,
                 int updates) const;
};

double length_of(std::span<const double> vector);

} // namespace krene
