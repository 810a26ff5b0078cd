#pragma once

#include <krene/core/linear/coarse_space.hpp>

namespace krene::linear {

/// A matrix's values in the order of its expanded pattern, on both sides. On a CPU they are one array.
struct MatrixValues {
    const double* on_device = nullptr;
    std::span<const double> on_host;
};

/// Conjugate gradients on the device, preconditioned by the diagonal and a coarse space.
class ConjugateGradients {
public:
    /// As for CoarseSpace.
    ConjugateGradients(const Pattern& pattern, int dimensions, const std::vector<Triple>& nodes);
    ConjugateGradients(const ConjugateGradients&) = delete;
    ConjugateGradients& operator=(const ConjugateGradients&) = delete;
    ~ConjugateGradients();

    /// The values must stay as they are for the solves that follow. Both return false if the matrix turns out not to
    /// be positive definite.
    [[nodiscard]] bool prepare(const MatrixValues& values, std::span<const double> positions,
                               std::span<const char> fixed);

    /// Replaces a right-hand side by its solution, once the preconditioned residual has shrunk by `tolerance`. Throws
    /// RunError if it does not.
    [[nodiscard]] bool solve(std::span<double> column, double tolerance);

    struct State;

private:
    std::unique_ptr<State> state_;
};

} // namespace krene::linear
