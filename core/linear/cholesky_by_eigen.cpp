#include <krene/core/linear/cholesky.hpp>

#include <krene/core/linear/dense.hpp>

#include <Eigen/SparseCholesky>

namespace krene::linear {

struct Cholesky::State {
    Eigen::SparseMatrix<double> matrix;
    Eigen::SimplicialLLT<Eigen::SparseMatrix<double>> factor;
};

Cholesky::Cholesky(const Pattern& pattern, int block) : state_(std::make_unique<State>()) {
    const Pattern whole = pattern.expanded(block);
    const std::vector<double> ones(whole.columns.size(), 1);
    state_->matrix = Eigen::Map<const Eigen::SparseMatrix<double>>(
        whole.rows(), whole.rows(), std::ssize(ones), whole.starts.data(), whole.columns.data(), ones.data());
    state_->factor.analyzePattern(state_->matrix);
}

Cholesky::~Cholesky() = default;

bool Cholesky::factorise(std::span<const double> values) {
    std::copy(values.begin(), values.end(), state_->matrix.valuePtr());
    state_->factor.factorize(state_->matrix);
    return state_->factor.info() == Eigen::Success;
}

void Cholesky::solve(std::span<double> columns) {
    const Index rows = state_->matrix.rows();
    for (Index first = 0; first < std::ssize(columns); first += rows) {
        Eigen::Map<Vector> column(&columns[first], rows);
        column = state_->factor.solve(Vector(column));
    }
}

bool Cholesky::is_supernodal() {
    return false;
}

} // namespace krene::linear
