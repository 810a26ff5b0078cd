#pragma once

// Dense algebra on the host. Eigen takes many seconds to compile a product or a decomposition, so each stands once,
// behind a function. Files that include this one hold no kernel.

#include <krene/core/linear/pattern.hpp>

// GCC 12 warns about its own AVX-512 intrinsics (bug 105593).
#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <Eigen/Core>
#include <Eigen/SparseCore>
#pragma GCC diagnostic pop

#include <optional>
#include <span>

namespace krene::linear {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Entries = std::vector<Eigen::Triplet<double>>;
using MatrixView = Eigen::Ref<const Matrix>;

template <class Dense>
auto span_of(Dense& dense) {
    return std::span(dense.data(), static_cast<std::size_t>(dense.size()));
}

inline Eigen::Map<const Vector> vector_of(std::span<const double> values) {
    return {values.data(), std::ssize(values)};
}

/// Entries at one place add up.
Sparse sparse(Index rows, Index columns, const Entries& entries);

/// The values are in the pattern's order.
Sparse sparse(const Pattern& pattern, std::span<const double> values);

Matrix times(const MatrixView& a, const MatrixView& b);
Matrix times(const Sparse& a, const MatrixView& b);

/// a^T b
Matrix inner(const MatrixView& a, const MatrixView& b);
Matrix inner(const Sparse& a, const MatrixView& b);

/// The columns of `a`, then those of `b`.
Matrix beside(const MatrixView& a, const MatrixView& b);

/// The same pseudo-random values from -1 to 1 for the same seed.
Matrix noise(Index rows, Index columns, unsigned seed);

/// Up to `most` directions that best span what `columns` have outside of `basis`, with the most important first. They
/// and the basis are orthonormal under `metric`. Those below `negligible` times the longest column are left out.
Matrix principal_directions(Matrix columns, const MatrixView& basis, const Sparse& metric, Index most,
                            double negligible = 1e-8);

/// In descending order.
struct Spectrum {
    Vector values;
    Matrix vectors;
};

Spectrum symmetric_spectrum(const Matrix& matrix);

/// L with L L^T = matrix, if that is positive definite.
std::optional<Matrix> cholesky_factor(const Matrix& matrix);

/// L^-1 b, and L^-T b.
Matrix forward_solve(const Matrix& lower, Matrix b);
Matrix backward_solve(const Matrix& lower, Matrix b);

} // namespace krene::linear
