#pragma once

#include <krene/core/linear/pattern.hpp>

#include <memory>
#include <span>

namespace krene::linear {

/// Sparse Cholesky on the host, by CHOLMOD if the build found it, and otherwise by Eigen.
class Cholesky {
public:
    /// Orders the unknowns. They come in blocks of `block`, for which the pattern has one entry.
    Cholesky(const Pattern& pattern, int block);
    Cholesky(const Cholesky&) = delete;
    Cholesky& operator=(const Cholesky&) = delete;
    ~Cholesky();

    /// The values are in the order of the expanded pattern. False unless the matrix is positive definite.
    [[nodiscard]] bool factorise(std::span<const double> values);

    /// Replaces each right-hand side, one after another in `columns`, by its solution.
    void solve(std::span<double> columns);

    /// Whether the factorisation works on dense blocks, which is many times faster in 3D.
    static bool is_supernodal();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace krene::linear
