#pragma once

#include <array>
#include <vector>

namespace krene::elastic {

/// A point of a simplex, by the weights of its corners.
using Barycentric = std::array<double, 4>;

/// Lagrange's, on a linear or quadratic simplex. Each is a quadratic form in the barycentric coordinates, from which
/// its values, gradients and integrals all follow.
class ShapeFunctions {
public:
    ShapeFunctions(int dimensions, int order);

    [[nodiscard]] std::vector<double> values(const Barycentric& at) const;

    /// One point, or one toward each corner. They have equal weights, and are exact for a linear material.
    [[nodiscard]] const std::vector<Barycentric>& samples() const { return samples_; }

    /// By sample, node and axis of the unit simplex.
    [[nodiscard]] std::vector<double> gradients() const;

    /// The mean of each product of two functions, by pair of nodes.
    [[nodiscard]] std::vector<double> mean_products() const;
    [[nodiscard]] std::vector<double> means() const;

    /// By node and sample: the weights that extend values at the samples linearly to the nodes.
    [[nodiscard]] std::vector<double> extrapolation() const;

private:
    int corners_;
    std::vector<std::array<Barycentric, 4>> forms_;
    std::vector<Barycentric> nodes_;
    std::vector<Barycentric> samples_;
};

} // namespace krene::elastic
