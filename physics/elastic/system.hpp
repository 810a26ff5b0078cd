#pragma once

#include <krene/physics/elastic/assembly.hpp>
#include <krene/physics/elastic/problem.hpp>

namespace krene::elastic {

/// Coordinates x with values a. It also serves as a direction, and as a gradient by both.
struct Setting {
    Vector x;
    Vector a;
};

/// A problem's energy in some coordinates, in which the displacement is `lifted(x)` and that of the pins. Solvers see
/// only this, and so serve the full space and reduced ones alike.
class System {
public:
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    virtual ~System() = default;

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] Index size() const { return loads_.rows(); }

    /// Also writes the gradient by x. It is not finite if an element is turned inside out.
    double energy(const Setting& at, Vector& gradient);

    /// The derivative along a direction of the gradient by x. Its `a` is that of the gradient by a, if the direction
    /// has none.
    Setting curvature(const Setting& at, const Setting& direction);

    /// The derivative of the gradient by x along two directions.
    Vector third_derivative(const Setting& at, const Setting& first, const Setting& second);

    /// Prepares to solve with the exact Hessian by x, plus `shift` times the mass. Both return false if that turns out
    /// not to be positive definite. The tolerance is for solvers that iterate.
    [[nodiscard]] virtual bool factorise(const Setting& at, double shift) = 0;
    [[nodiscard]] virtual bool solve(Eigen::Ref<Matrix> columns, double tolerance = 1e-11) = 0;

    /// Whether a further solve costs far less than a factorisation.
    [[nodiscard]] virtual bool is_direct() const { return true; }

    [[nodiscard]] virtual Vector mass_times(const Vector& x) const = 0;
    [[nodiscard]] double length(const Vector& x) const { return std::sqrt(x.dot(mass_times(x))); }

    /// Between coordinates and the displacements of all nodes, which are zero where they are pinned.
    [[nodiscard]] virtual Vector lifted(const Vector& x) const = 0;
    [[nodiscard]] virtual Vector coordinates_of(const Vector& displacement) const = 0;

    [[nodiscard]] Vector displacement(const Setting& at) const;
    [[nodiscard]] Vector probes(const Setting& at) const;
    [[nodiscard]] Setting by_probes(const Vector& by_values) const;

protected:
    explicit System(const Problem& problem) : problem_(problem) {}

    /// Between coordinates and the unknowns of the assembly: a matrix and its transpose.
    [[nodiscard]] virtual Vector spread(const Vector& x) const = 0;
    [[nodiscard]] virtual Vector gathered(const Vector& forces) const = 0;

    /// As the assembly takes it.
    [[nodiscard]] Vector state_of(const Setting& setting) const;

    /// `pins` has a row for each of the assembly's unknowns. `loads` and `probes` are in coordinates.
    void set_up(std::unique_ptr<Assembly> assembly, const Sparse& pins, const Sparse& loads, const Sparse& probes);
    [[nodiscard]] Assembly& assembly() const { return *assembly_; }

private:
    const Problem& problem_;
    std::unique_ptr<Assembly> assembly_;
    Sparse pins_;
    Sparse loads_;
    Sparse probes_;
    Matrix probed_pins_;
};

std::unique_ptr<Assembly> assembly_of(const Problem& problem);

/// Every unknown of the mesh is a coordinate. Those of pinned nodes stay zero. The problem must outlive it.
class FullSystem final : public System {
public:
    explicit FullSystem(const Problem& problem, std::optional<LinearSolver> solver = {});

    [[nodiscard]] bool factorise(const Setting& at, double shift) override;
    [[nodiscard]] bool solve(Eigen::Ref<Matrix> columns, double tolerance = 1e-11) override;
    [[nodiscard]] bool is_direct() const override { return solver_ == LinearSolver::cholesky; }

    [[nodiscard]] Vector mass_times(const Vector& x) const override {
        return gathered(linear::times(problem().mass, x));
    }
    [[nodiscard]] Vector lifted(const Vector& x) const override { return x; }
    [[nodiscard]] Vector coordinates_of(const Vector& displacement) const override { return gathered(displacement); }

    /// Cauchy's at each node, as nine numbers. It is the mean over the elements there.
    [[nodiscard]] Matrix stresses(const Setting& at) const;

private:
    [[nodiscard]] Vector spread(const Vector& x) const override { return x; }
    [[nodiscard]] Vector gathered(const Vector& forces) const override { return forces.cwiseProduct(is_free_); }

    LinearSolver solver_;
    Vector is_free_;
    std::optional<linear::Cholesky> cholesky_;
    std::optional<linear::ConjugateGradients> iteration_;
};

} // namespace krene::elastic
