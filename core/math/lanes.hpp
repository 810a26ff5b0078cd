#pragma once

#include <krene/core/math/scalar.hpp>

#ifndef KRENE_GPU_PATH
#include <krene/core/math/detail/pack.hpp>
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

} // namespace krene
