#include <krene/core/linear/dense.hpp>

#include <krene/core/host_loop.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <random>

namespace krene::linear {

namespace {

/// Long matrices are shared among the threads in runs of rows that do not depend on their number.
constexpr Index run = 4096;

int runs_in(Index rows) {
    return static_cast<int>((rows + run - 1) / run);
}

template <class Work>
void for_each_run(Index rows, const Work& work) {
    if (rows <= run) {
        work(0, 0, rows);
        return;
    }
    for_each_on_host("dense algebra", runs_in(rows), [&](int k) { work(k, k * run, std::min(run, rows - k * run)); });
}

/// A general product first copies both factors into panels, which few columns do not repay.
template <class Result, class Left, class Right>
void multiply(Result result, const Left& a, const Right& b) {
    if (b.cols() > 3) {
        result.noalias() = a * b;
        return;
    }
    for (Index k = 0; k < b.cols(); ++k) {
        result.col(k).noalias() = a * b.col(k);
    }
}

/// Each group of columns lies by row, and so takes one pass over `a`, with a vector instruction for each entry.
template <int Width>
void multiply_in_groups(const Sparse& a, const MatrixView& b, Matrix& result, Index& done) {
    for (; done + Width <= b.cols(); done += Width) {
        const Eigen::Matrix<double, Width, Eigen::Dynamic> group = b.middleCols<Width>(done).transpose();
        for_each_run(a.rows(), [&](int, Index first, Index rows) {
            for (Index row = first; row < first + rows; ++row) {
                auto sum = Eigen::Vector<double, Width>::Zero().eval();
                for (Sparse::InnerIterator entry(a, row); entry; ++entry) {
                    sum += entry.value() * group.col(entry.col());
                }
                result.block<1, Width>(row, done) = sum.transpose();
            }
        });
    }
}

} // namespace

Sparse sparse(Index rows, Index columns, const Entries& entries) {
    Sparse matrix(rows, columns);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

Sparse sparse(const Pattern& pattern, std::span<const double> values) {
    return Eigen::Map<const Sparse>(pattern.rows(), pattern.rows(), std::ssize(values), pattern.starts.data(),
                                    pattern.columns.data(), values.data());
}

Matrix times(const MatrixView& a, const MatrixView& b) {
    Matrix result(a.rows(), b.cols());
    for_each_run(a.rows(), [&](int, Index first, Index rows) {
        multiply(result.middleRows(first, rows), a.middleRows(first, rows), b);
    });
    return result;
}

Matrix times(const Sparse& a, const MatrixView& b) {
    Matrix result(a.rows(), b.cols());
    Index done = 0;
    multiply_in_groups<8>(a, b, result, done);
    multiply_in_groups<4>(a, b, result, done);
    multiply_in_groups<2>(a, b, result, done);
    multiply_in_groups<1>(a, b, result, done);
    return result;
}

Matrix inner(const MatrixView& a, const MatrixView& b) {
    std::vector<Matrix> parts(std::max(runs_in(a.rows()), 1), Matrix(a.cols(), b.cols()));
    for_each_run(a.rows(), [&](int k, Index first, Index rows) {
        multiply(parts[k].leftCols(b.cols()), a.middleRows(first, rows).transpose(), b.middleRows(first, rows));
    });
    for (std::size_t k = 1; k < parts.size(); ++k) {
        parts[0] += parts[k];
    }
    return std::move(parts[0]);
}

Matrix inner(const Sparse& a, const MatrixView& b) {
    return a.transpose() * b;
}

Matrix beside(const MatrixView& a, const MatrixView& b) {
    Matrix result(b.rows(), a.cols() + b.cols());
    if (a.cols() > 0) {
        result.leftCols(a.cols()) = a;
    }
    result.rightCols(b.cols()) = b;
    return result;
}

Matrix noise(Index rows, Index columns, unsigned seed) {
    std::mt19937 random(seed); // The standard fixes its bits, but not those of its distributions.
    Matrix result(rows, columns);
    for (double& value : span_of(result)) {
        value = static_cast<double>(random()) * 0x1p-31 - 1;
    }
    return result;
}

/// A Gram matrix squares the range of sizes, so each round takes four decades of it and leaves the rest to the next.
Matrix principal_directions(Matrix columns, const MatrixView& basis, const Sparse& metric, Index most,
                            double negligible) {
    Matrix found(columns.rows(), 0);
    Matrix weighted = times(metric, columns);
    const double least =
        columns.size() > 0 ? negligible * negligible * columns.cwiseProduct(weighted).colwise().sum().maxCoeff() : 0;
    const auto clear = [&](Matrix& some, const Matrix& some_weighted) {
        for (const MatrixView& known : {MatrixView(basis), MatrixView(found)}) {
            if (known.cols() > 0) {
                some -= times(known, inner(known, some_weighted));
            }
        }
    };
    while (found.cols() < std::min(most, columns.cols())) {
        if (basis.cols() + found.cols() > 0) {
            clear(columns, weighted);
            weighted = times(metric, columns);
        }
        const auto [squares, mixtures] = symmetric_spectrum(inner(columns, weighted));
        const Index count =
            std::min(most - found.cols(), (squares.array() > std::max(least, 1e-8 * squares[0])).count());
        if (count == 0) {
            break;
        }
        const Matrix mixture = mixtures.leftCols(count) * squares.head(count).cwiseSqrt().cwiseInverse().asDiagonal();
        Matrix next = times(columns, mixture);
        const Matrix next_weighted = times(weighted, mixture);
        clear(next, next_weighted); // What this removes is slight, and orthogonal to what stays, so the weights hold.
        const Matrix lower = cholesky_factor(inner(next, next_weighted)).value();
        found = beside(found, times(next, backward_solve(lower, Matrix::Identity(count, count))));
    }
    return found;
}

Spectrum symmetric_spectrum(const Matrix& matrix) {
    if (matrix.size() == 0) {
        return {};
    }
    const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix);
    return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

std::optional<Matrix> cholesky_factor(const Matrix& matrix) {
    const Eigen::LLT<Matrix> factor(matrix);
    return factor.info() == Eigen::Success && matrix.allFinite() ? std::optional(Matrix(factor.matrixL()))
                                                                 : std::nullopt;
}

Matrix forward_solve(const Matrix& lower, Matrix b) {
    lower.triangularView<Eigen::Lower>().solveInPlace(b);
    return b;
}

Matrix backward_solve(const Matrix& lower, Matrix b) {
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(b);
    return b;
}

} // namespace krene::linear
