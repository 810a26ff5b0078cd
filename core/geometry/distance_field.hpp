#pragma once

#include <krene/core/geometry/distance_grid.hpp>
#include <krene/core/geometry/triangle_mesh.hpp>

#include <memory>
#include <optional>

namespace krene {

namespace detail {
struct DistanceSamples;
} // namespace detail

/// The distance to a mesh, sampled finely near it and coarsely elsewhere. It is negative inside closed shells, and
/// has no sign around sheets. In 2D it is the distance to the cross-section at z = 0, or to the outline of a mesh that
/// lies flat in that plane. Copies share their arrays.
template <class Real, int D>
class DistanceField {
public:
    /// Values are interpolated from exact ones, `pitch` apart, up to `band` from the surface. Outside `clip` they are
    /// finite and meaningless. Throws InputError for a field of more than 2^23 coarse cells, each 7 pitches across, or
    /// of more than 1 GiB, and for a mesh that misses the plane of a 2D scene.
    DistanceField(const RepairedMesh& mesh, double pitch, double band, const std::optional<Box>& clip = {});

    [[nodiscard]] const DistanceGrid<Real, D>& on_device() const { return device_; }
    [[nodiscard]] const DistanceGrid<Real, D>& on_host() const { return host_; }

    /// As for the mesh, except that in 2D a flat one has an inside.
    [[nodiscard]] bool has_inside() const;

    /// Of the mesh or, in 2D, of its outline.
    [[nodiscard]] const Box& bounds() const;

    [[nodiscard]] std::size_t bytes() const;

private:
    std::shared_ptr<const detail::DistanceSamples> samples_;
    Kokkos::View<const float*> coarse_;
    Kokkos::View<const int*> bricks_;
    Kokkos::View<const float*> fine_;
    DistanceGrid<Real, D> host_;
    DistanceGrid<Real, D> device_;
};

} // namespace krene
