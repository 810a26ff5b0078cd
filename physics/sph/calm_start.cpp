#include <krene/physics/sph/calm_start.hpp>

#include <krene/physics/sph/defaults.hpp>

#include <algorithm>
#include <cmath>

namespace krene::sph {

namespace {

/// Kernels are cut short at a free surface, so on the lattice its top layers feel a few percent too much or too
/// little lift. This lets flat layers, with a pressure equal to their depth, settle until each carries its weight.
std::vector<double> settle_surface(const Definition& definition, const Lattice& lattice, int vertical) {
    const Kernel<double> kernel = normalised_kernel(definition, lattice);
    const double pitch = lattice.pitch[vertical];
    std::vector<double> across; // Squared distances within a layer.
    lattice.for_each_offset(kernel.radius, [&](const Lattice::Point& offset) {
        if (offset[vertical] == 0) {
            across.push_back(norm_squared(offset));
        }
    });

    const int reach = static_cast<int>(kernel.radius / pitch) + 1;
    const int layers = 2 * reach;
    std::vector<double> sinkage(static_cast<std::size_t>(layers + reach));
    const auto depth = [&](int layer) { return layer + 0.5 + sinkage[layer]; };
    for (int sweep = 0; sweep < 200; ++sweep) {
        for (int i = 0; i < layers; ++i) {
            double downward = 1;
            for (int j = std::max(i - reach, 0); j <= i + reach; ++j) {
                const double offset = (depth(i) - depth(j)) * pitch;
                for (const double distance_squared : across) {
                    downward -=
                        (depth(i) + depth(j)) * pitch * kernel.slope(distance_squared + square(offset)) * offset;
                }
            }
            // A layer is held the more stiffly the deeper it lies.
            sinkage[i] = std::clamp(sinkage[i] + 0.5 * downward / (i + 1), -0.3, 0.3);
        }
    }
    return sinkage;
}

} // namespace

CalmStart::CalmStart(const Definition& definition, const Lattice& lattice)
    : vertical_(vertical_axis(definition)), gravity_(definition.gravity[vertical_]), pitch_(lattice.pitch[vertical_]),
      stiffness_(square(definition.sph.sound_speed.value())), exponent_(definition.sph.exponent) {
    if (definition.sph.density_method == DensityMethod::continuity && !definition.sph.mass && gravity_ != 0) {
        sinkage_ = settle_surface(definition, lattice, vertical_);
    }
}

Seed CalmStart::seed(const Layout::FluidPoint& point) const {
    Seed seed{point.position, point.velocity, 0, static_cast<int>(point.fluid)};
    if (point.layer < 0) {
        return seed;
    }
    const double sinkage = point.under_air && point.layer < std::ssize(sinkage_) ? sinkage_[point.layer] : 0;
    seed.position[vertical_] += std::copysign(pitch_, gravity_) * sinkage;

    // The lattice is uniform, so it is p / rho^2 that must grow by g with depth. Tait's equation is inverted twice:
    // the first compression is close enough to find p from.
    const double thrust = std::abs(gravity_) * pitch_ * (static_cast<double>(point.layer) + 0.5 + sinkage);
    for (int round = 0; round < 2; ++round) {
        const double pressure = thrust * square(1 + seed.compression);
        seed.compression = std::expm1(std::log1p(exponent_ * pressure / stiffness_) / exponent_);
    }
    return seed;
}

} // namespace krene::sph
