#pragma once

#include <krene/reduced/range.hpp>

namespace krene::reduced {

/// The few items that stand for a whole problem's, with what their weights are multiplied by.
struct Cubature {
    struct Item {
        int terms = 0;
        int number = 0;
        double factor = 1;
    };

    std::vector<Item> items; ///< In order of their terms.
};

/// Some items as a body of their own, in which no two share a node.
struct Patchwork {
    Patchwork(const Problem& problem, const Cubature& cubature);

    linear::Pattern pattern;
    std::unique_ptr<elastic::Assembly> assembly;
    Sparse selection; ///< Takes the problem's unknowns to the patchwork's.
    Sparse pins;
};

/// The problem in the span of a basis. With a cubature, a solve costs nothing that grows with the mesh.
class ReducedSystem final : public elastic::System {
public:
    /// The basis is orthonormal under the mass, and zero at the pins. The problem must outlive it.
    ReducedSystem(const Problem& problem, Matrix basis, const std::optional<Cubature>& cubature = {});

    [[nodiscard]] bool factorise(const Setting& at, double shift) override;
    [[nodiscard]] bool solve(Eigen::Ref<Matrix> columns, double tolerance = 0) override;

    /// Cholesky's, from the last `factorise` that succeeded.
    [[nodiscard]] const Matrix& factor() const { return factor_; }

    [[nodiscard]] Vector mass_times(const Vector& x) const override { return x; }
    [[nodiscard]] Vector lifted(const Vector& x) const override { return linear::times(basis_, x); }
    [[nodiscard]] Vector coordinates_of(const Vector& displacement) const override;

private:
    [[nodiscard]] const Matrix& rows() const { return is_sampled_ ? sampled_rows_ : basis_; }
    [[nodiscard]] Vector spread(const Vector& x) const override { return linear::times(rows(), x); }
    [[nodiscard]] Vector gathered(const Vector& forces) const override { return linear::inner(rows(), forces); }

    Matrix basis_;
    bool is_sampled_;
    Matrix sampled_rows_;
    Sparse hessian_;
    Matrix factor_;
};

} // namespace krene::reduced
