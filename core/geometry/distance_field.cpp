#include <krene/core/geometry/distance_field.hpp>

#include <krene/core/geometry/detail/distance_samples.hpp>

namespace krene {
namespace {

/// A host back end reads the values where they are.
template <class T>
Kokkos::View<const T*> for_kernels(const char* label, const std::vector<T>& values) {
    if constexpr (std::is_same_v<MemorySpace, Kokkos::HostSpace>) {
        return Kokkos::View<const T*>(values.data(), values.size());
    } else {
        return to_device(label, values.data(), values.size());
    }
}

} // namespace

template <class Real, int D>
DistanceField<Real, D>::DistanceField(const RepairedMesh& mesh, double pitch, double band,
                                      const std::optional<Box>& clip)
    : samples_(std::make_shared<detail::DistanceSamples>(detail::sample_distances(mesh, D, pitch, band, clip))),
      coarse_(for_kernels("distance field: coarse", samples_->coarse)),
      bricks_(for_kernels("distance field: bricks", samples_->bricks)),
      fine_(for_kernels("distance field: fine", samples_->fine)) {
    const auto grid = [&](const float* coarse, const int* bricks, const float* fine) {
        return DistanceGrid<Real, D>{vec<Real, D>(samples_->origin),
                                     Real(pitch),
                                     Real(samples_->clearance),
                                     vec<int, D>(samples_->cells),
                                     coarse,
                                     bricks,
                                     fine};
    };
    host_ = grid(samples_->coarse.data(), samples_->bricks.data(), samples_->fine.data());
    device_ = grid(coarse_.data(), bricks_.data(), fine_.data());
}

template <class Real, int D>
bool DistanceField<Real, D>::has_inside() const {
    return samples_->has_inside;
}

template <class Real, int D>
const Box& DistanceField<Real, D>::bounds() const {
    return samples_->bounds;
}

template <class Real, int D>
std::size_t DistanceField<Real, D>::bytes() const {
    return sizeof(float) * (coarse_.size() + fine_.size()) + sizeof(int) * bricks_.size();
}

template class DistanceField<float, 2>;
template class DistanceField<float, 3>;
template class DistanceField<double, 2>;
template class DistanceField<double, 3>;

} // namespace krene
