#pragma once

#include <krene/core/math/scalar.hpp>

// GCC 12 warns about its own AVX-512 intrinsics (bug 105593).
#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include <bit>

namespace krene::detail {

/// One truth value per lane.
template <class Real>
struct PackMask {
    xsimd::batch_bool<Real> lanes;

    /// Lane k in bit k.
    [[nodiscard]] KRENE_INLINE unsigned bits() const {
#if defined(__AVX512F__)
        return lanes.data;
#elif defined(__AVX__)
        if constexpr (std::is_same_v<Real, float>) {
            return static_cast<unsigned>(_mm256_movemask_ps(lanes));
        } else {
            return static_cast<unsigned>(_mm256_movemask_pd(lanes));
        }
#else
        using Batch = xsimd::batch<Real>;
        Real flags[Batch::size];
        xsimd::select(lanes, Batch(Real(1)), Batch(Real(0))).store_unaligned(flags);
        unsigned result = 0;
        for (unsigned k = 0; k < Batch::size; ++k) {
            result |= static_cast<unsigned>(flags[k]) << k;
        }
        return result;
#endif
    }

    KRENE_INLINE friend PackMask operator&&(PackMask a, PackMask b) { return {a.lanes & b.lanes}; }
    KRENE_INLINE friend PackMask operator||(PackMask a, PackMask b) { return {a.lanes | b.lanes}; }
    KRENE_INLINE friend PackMask operator!(PackMask a) { return {~a.lanes}; }
    KRENE_INLINE friend bool any(PackMask a) { return a.bits() != 0; }
    KRENE_INLINE friend int count(PackMask a) { return std::popcount(a.bits()); }
    KRENE_INLINE friend unsigned lane_bits(PackMask a) { return a.bits(); }
};

/// As many reals as fill the widest vector register, behaving like one.
template <class Real>
struct Pack {
    using Batch = xsimd::batch<Real>;
    using Mask = PackMask<Real>;
    static constexpr int width = Batch::size;

    typename Batch::register_type lanes; ///< Bare, since compilers see through a register but not through its wrappers.

    Pack() = default;
    KRENE_INLINE Pack(Real value) : lanes(Batch(value)) {}
    KRENE_INLINE explicit Pack(Batch batch) : lanes(batch) {}

    [[nodiscard]] KRENE_INLINE Batch batch() const { return lanes; }
    KRENE_INLINE static Pack load(const Real* from) { return Pack(Batch::load_unaligned(from)); }
    KRENE_INLINE void store(Real* to) const { batch().store_unaligned(to); }

    KRENE_INLINE friend Pack operator+(Pack a, Pack b) { return Pack(a.batch() + b.batch()); }
    KRENE_INLINE friend Pack operator-(Pack a, Pack b) { return Pack(a.batch() - b.batch()); }
    KRENE_INLINE friend Pack operator*(Pack a, Pack b) { return Pack(a.batch() * b.batch()); }
    KRENE_INLINE friend Pack operator/(Pack a, Pack b) { return Pack(a.batch() / b.batch()); }
    KRENE_INLINE friend Pack operator-(Pack a) { return Pack(-a.lanes); }

    KRENE_INLINE friend Mask operator<(Pack a, Pack b) { return {a.batch() < b.batch()}; }
    KRENE_INLINE friend Mask operator>(Pack a, Pack b) { return b < a; }
    KRENE_INLINE friend Mask operator<=(Pack a, Pack b) { return {a.batch() <= b.batch()}; }
    KRENE_INLINE friend Mask operator>=(Pack a, Pack b) { return b <= a; }

    KRENE_INLINE friend Pack select(Mask condition, Pack if_true, Pack if_false) {
        return Pack(xsimd::select(condition.lanes, if_true.batch(), if_false.batch()));
    }

    KRENE_INLINE friend Pack min(const Pack& a, const Pack& b) { return Pack(xsimd::min(a.batch(), b.batch())); }
    KRENE_INLINE friend Pack max(const Pack& a, const Pack& b) { return Pack(xsimd::max(a.batch(), b.batch())); }
    KRENE_INLINE friend Pack abs(const Pack& x) { return Pack(xsimd::abs(x.batch())); }
    KRENE_INLINE friend Pack sqrt(Pack x) { return Pack(xsimd::sqrt(x.batch())); }
    KRENE_INLINE friend Pack nearest(Pack x) { return Pack(xsimd::nearbyint(x.batch())); }

    KRENE_INLINE friend Real least_lane(Pack x) {
        return fold(x, [](Pack a, Pack b) { return min(a, b); });
    }

    KRENE_INLINE friend Real greatest_lane(Pack x) {
        return fold(x, [](Pack a, Pack b) { return max(a, b); });
    }

    KRENE_INLINE friend Real sum_of_lanes(Pack x) {
        return fold(x, [](Pack a, Pack b) { return a + b; });
    }

private:
    template <int Distance, int... K>
    KRENE_INLINE static Pack exchange(Pack x, std::integer_sequence<int, K...> /*lanes*/) {
        return Pack(Batch(__builtin_shufflevector(x.lanes, x.lanes, (K ^ Distance)...)));
    }

    template <int Distance = width / 2, class Combine>
    KRENE_INLINE static Real fold(Pack x, const Combine& combine) {
        if constexpr (Distance == 0) {
            return x.lanes[0];
        } else {
            const Pack other = exchange<Distance>(x, std::make_integer_sequence<int, width>{});
            return fold<Distance / 2>(combine(x, other), combine);
        }
    }
};

} // namespace krene::detail
