#pragma once

#include <krene/core/math/scalar.hpp>

#ifndef KRENE_GPU_PATH
#include <krene/core/math/detail/compress.hpp>
#endif

namespace krene {

/// The reals that one thread works on at once: a vector register's worth on a CPU, and one on a GPU.
#ifdef KRENE_GPU_PATH
template <class Real>
using Lanes = Real;
#else
template <class Real>
using Lanes = detail::Pack<Real>;
#endif

template <class Real>
inline constexpr int lane_count = sizeof(Lanes<Real>) / sizeof(Real);

/// 0, 1, 2, ... across the lanes.
template <class Real>
KRENE_INLINE Lanes<Real> lane_numbers() {
#ifdef KRENE_GPU_PATH
    return 0;
#else
    static constexpr Real numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return Lanes<Real>::load(numbers);
#endif
}

template <class Real>
KRENE_INLINE Lanes<Real> load_lanes(const Real* from) {
#ifdef KRENE_GPU_PATH
    return *from;
#else
    return Lanes<Real>::load(from);
#endif
}

template <class Real>
KRENE_INLINE void store_lanes(Real* to, const Lanes<Real>& values) {
#ifdef KRENE_GPU_PATH
    *to = values;
#else
    values.store(to);
#endif
}

/// Stores the lanes whose bits are set in `keep` side by side, and touches nothing past them.
template <class Real>
KRENE_INLINE void store_kept(Real* to, const Lanes<Real>& values, unsigned keep) {
#if defined(KRENE_GPU_PATH)
    if (keep != 0) {
        *to = values;
    }
#elif defined(__AVX512F__)
    const unsigned first_lanes = (1U << std::popcount(keep)) - 1;
    if constexpr (std::is_same_v<Real, float>) {
        _mm512_mask_storeu_ps(to, first_lanes, _mm512_maskz_compress_ps(keep, values.lanes));
    } else {
        _mm512_mask_storeu_pd(to, first_lanes, _mm512_maskz_compress_pd(keep, values.lanes));
    }
#else
    Real kept[lane_count<Real>];
    detail::store_compressed(kept, values, keep);
    std::memcpy(to, kept, sizeof(Real) * static_cast<std::size_t>(std::popcount(keep)));
#endif
}

} // namespace krene
