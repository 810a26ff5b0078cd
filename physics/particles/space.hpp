#pragma once

// A stage as kernels see it. Positions are measured from the domain's low corner.

#include <krene/core/frame_fill.hpp>
#include <krene/core/geometry/enclosure.hpp>
#include <krene/physics/particles/stage.hpp>

namespace krene {

inline Vec<double, 3> size_of(const Domain& domain) {
    return vec<double, 3>(domain.max) - vec<double, 3>(domain.min);
}

template <class Real, int D>
Periodicity<Real, D> periodicity_of(const Domain& domain) {
    Periodicity<Real, D> result;
    for (int a = 0; a < D; ++a) {
        if (domain.periodic[a]) {
            result.wrap_axis(a, 0, Real(size_of(domain)[a]));
        }
    }
    return result;
}

/// The `shape` of each item.
template <class Real, int D, class Item>
std::vector<Solid<Real, D>> solids_of(const std::vector<Item>& items, const Domain& domain, Side side = Side::device) {
    std::vector<Solid<Real, D>> solids;
    solids.reserve(items.size());
    for (const Item& item : items) {
        solids.push_back(Solid<Real, D>::from(item.shape, domain.min, side));
    }
    return solids;
}

/// The same for shapes that are to be filled, and so take no skin.
template <class Real, int D, class Item>
std::vector<Solid<Real, D>> volumes_of(const std::vector<Item>& items, const Domain& domain, Side side) {
    std::vector<Solid<Real, D>> solids = solids_of<Real, D>(items, domain, side);
    for (Solid<Real, D>& solid : solids) {
        solid.radius = solid.kind == Solid<Real, D>::Kind::mesh ? 0 : solid.radius;
    }
    return solids;
}

/// The obstacles must outlive it.
template <class Real, int D, class Solids>
Enclosure<Real, D> enclosure_of(const Domain& domain, const Solids& obstacles, double restitution, double clearance) {
    return {{obstacles.data(), static_cast<int>(obstacles.size()), periodicity_of<Real, D>(domain), Real(restitution),
             Real(clearance)},
            vec<Real, D>(size_of(domain))};
}

/// Whether the scene lies so far from zero that its coordinates need doubles, though its offsets do not.
inline bool needs_double_points(const Domain& domain) {
    return norm_squared(vec<double, 3>(domain.min)) > 4 * norm_squared(size_of(domain));
}

/// Of a frame with points, ids and `reals` more per particle.
inline std::int64_t frame_bytes_per_particle(const Stage& stage, std::int64_t reals) {
    const std::int64_t real = stage.precision == Precision::single ? 4 : 8;
    return 8 + reals * real + 3 * (needs_double_points(stage.domain) ? 8 : real);
}

/// Sets a frame's points and its first field, the ids, and makes room for `others`.
template <template <class, int> class Record, class Real, int D>
KRENE_LAUNCHES void begin_frame(Frame& frame, const Domain& domain, const Record<Real, D>* particles,
                                const std::int64_t* ids, int size, std::size_t others) {
    const auto origin = vec<double, D>(domain.min);
    const auto point = KOKKOS_LAMBDA(std::int64_t i, int a) {
        return a < D ? origin[a] + particles[i].position[a] : 0;
    };
    if (needs_double_points(domain)) {
        fill_field<double>(frame.points, "points", size, 3, point);
    } else {
        fill_field<Real>(frame.points, "points", size, 3, point);
    }
    frame.fields.resize(1 + others);
    fill_field<std::int64_t>(frame.fields[0], "id", size, 1, KOKKOS_LAMBDA(std::int64_t i, int) { return ids[i]; });
}

} // namespace krene
