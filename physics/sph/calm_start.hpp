#pragma once

#include <krene/physics/sph/problem.hpp>

#include <vector>

namespace krene::sph {

/// Puts resting fluid in the equilibrium of the discrete equations, so that still water starts still.
class CalmStart {
public:
    /// The definition has its defaults filled in.
    CalmStart(const Definition& definition, const Lattice& lattice);

    [[nodiscard]] Seed seed(const Layout::FluidPoint& point) const;

private:
    int vertical_;
    double gravity_; ///< Along the vertical.
    double pitch_;
    double stiffness_;
    int exponent_;
    std::vector<double> sinkage_; ///< Of the layers under a free surface, in pitches.
};

} // namespace krene::sph
