#pragma once

// Each basis has orthonormal columns under the mass, is zero at pinned nodes, and has its most important column first.
// It has fewer than `size` if no more matter. All throw RunError if a solve fails.

#include <krene/physics/elastic/vibration.hpp>
#include <krene/reduced/range.hpp>

namespace krene::reduced {

/// The displacements of every pose at each of the values, by column.
Matrix snapshots(FullSystem& system, const Matrix& values);

/// The directions that best span some displacements.
Matrix pod_basis(const FullSystem& system, const Matrix& displacements, int size);

/// Beyond the modes, it has the body's response to each pin that moves, which no mode can follow. With `derivatives`,
/// the lower half of the modes are followed by the main directions of their changes along each other.
Matrix modal_basis(FullSystem& system, const elastic::Modes& modes, int size, bool derivatives);

/// An equilibrium x(a), with its derivatives along some directions of a, from the exact Hessian.
class Sensitivities {
public:
    /// The system must not factorise again while this is in use.
    Sensitivities(FullSystem& system, const Vector& values, const Matrix& directions);

    [[nodiscard]] const Vector& equilibrium() const { return at_.x; }
    [[nodiscard]] const Matrix& first() const { return first_; }

    /// Along each pair i <= j of some mixtures of the directions, in the order (0, 0), (0, 1), (1, 1), (0, 2) and so
    /// on.
    [[nodiscard]] Matrix second(const Matrix& mixtures) const;

private:
    FullSystem& system_;
    Setting at_;
    Matrix directions_;
    Matrix first_;
};

/// The equilibrium under the problem's own values, and the terms of Taylor's series about it, up to `order`.
Matrix actuation_basis(FullSystem& system, int size, int order);

} // namespace krene::reduced
