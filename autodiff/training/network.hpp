#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace krene {

enum class Activation : std::uint8_t { tanh, linear };

/// Fully connected layers, y = f(W x + b), where f is tanh in the last. Inputs and outputs hold one sample after
/// another, and a sample's results do not depend on the others. Kokkos must be alive to evaluate it.
struct Network {
    std::vector<int> widths; ///< Of the inputs, each hidden layer and the outputs.
    Activation hidden = Activation::tanh;
    std::vector<double> weights; ///< Layer after layer: W, with a row per output, and then b.

    /// Random hidden layers, and a last one that gives `output`, within (-1, 1), whatever the inputs.
    static Network untrained(std::vector<int> widths, Activation hidden, std::span<const double> output,
                             std::uint64_t seed);

    [[nodiscard]] int layers() const { return static_cast<int>(widths.size()) - 1; }

    /// Where a layer's weights begin. For `layers()`, how many there are in all.
    [[nodiscard]] std::size_t offset(int layer) const;

    [[nodiscard]] std::vector<double> evaluate(std::span<const double> inputs) const;

    /// Turns a derivative by the outputs into that by the inputs. Unless `by_weights` is empty, the derivative by the
    /// weights, summed over the samples, is added to it.
    [[nodiscard]] std::vector<double> pull_back(std::span<const double> inputs, std::span<const double> by_outputs,
                                                std::span<double> by_weights = {}) const;
};

} // namespace krene
