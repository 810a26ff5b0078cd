#pragma once

// Turns records into packs with plain loads and shuffles. For eight fields this takes about a fifth of the time
// of eight gather instructions, which fetch one value at a time.

#include <krene/core/math/detail/pack.hpp>
#include <krene/core/math/vec.hpp>

#include <cstring>
#include <utility>

namespace krene::detail {

/// Shuffles are cheapest within 128-bit units of a register.
template <class Real>
inline constexpr int unit_width = 16 / sizeof(Real);

/// Unit u of the result is the 128 bits at `address(first + u * unit_width)`.
template <class Real, class Address>
KRENE_INLINE Pack<Real> load_units(const Address& address, int first) {
    const auto unit = [&](int u) { return address(first + u * unit_width<Real>); };
#if defined(__AVX__)
    const auto load = [&](int u) { return _mm_loadu_ps(reinterpret_cast<const float*>(unit(u))); };
#if defined(__AVX512F__)
    __m512 units = _mm512_castps128_ps512(load(0));
    units = _mm512_mask_broadcast_f32x4(units, 0x00F0, load(1));
    units = _mm512_mask_broadcast_f32x4(units, 0x0F00, load(2));
    units = _mm512_mask_broadcast_f32x4(units, 0xF000, load(3));
#else
    const __m256 units = _mm256_set_m128(load(1), load(0));
#endif
    return std::bit_cast<Pack<Real>>(units);
#else
    return Pack<Real>::load(unit(0));
#endif
}

/// Within each unit, the even (Parity 0) or odd (Parity 1) lanes of `a`, then those of `b`.
template <int Parity, class Real, int... K>
KRENE_INLINE Pack<Real> unzip(Pack<Real> a, Pack<Real> b, std::integer_sequence<int, K...> /*lanes*/) {
    constexpr int unit = unit_width<Real>;
    constexpr int half = unit / 2;
    return std::bit_cast<Pack<Real>>(__builtin_shufflevector(
        a.lanes, b.lanes, (K / unit * unit + K % half * 2 + Parity + K % unit / half * sizeof...(K))...));
}

/// Transposes the square that each unit forms across the rows. Unzipping log2(n) times transposes n rows.
template <class Real>
KRENE_INLINE Vec<Pack<Real>, unit_width<Real>> transpose_units(Vec<Pack<Real>, unit_width<Real>> rows) {
    constexpr int half = unit_width<Real> / 2;
    constexpr auto lanes = std::make_integer_sequence<int, Pack<Real>::width>{};
    KRENE_UNROLL
    for (int stage = 1; stage < unit_width<Real>; stage *= 2) {
        const auto before = rows;
        KRENE_UNROLL
        for (int k = 0; k < half; ++k) {
            rows[k] = unzip<0>(before[2 * k], before[2 * k + 1], lanes);
            rows[half + k] = unzip<1>(before[2 * k], before[2 * k + 1], lanes);
        }
    }
    return rows;
}

/// Fields `first` and on of each lane's record, a unit's worth.
template <class Real, class Address>
KRENE_INLINE Vec<Pack<Real>, unit_width<Real>> load_one_unit(const Address& address, int first) {
    Vec<Pack<Real>, unit_width<Real>> rows;
    KRENE_UNROLL
    for (int k = 0; k < unit_width<Real>; ++k) {
        rows[k] = load_units<Real>([&](int lane) { return address(lane) + first; }, k);
    }
    return transpose_units(rows);
}

#if defined(__AVX512F__)
/// Two units' worth, with half as many loads as twice the above.
template <class Real, class Address>
KRENE_INLINE Vec<Pack<Real>, 2 * unit_width<Real>> load_two_units(const Address& address, int first) {
    constexpr int unit = unit_width<Real>;
    const auto load = [&](int lane) { return _mm256_loadu_pd(reinterpret_cast<const double*>(address(lane) + first)); };
    Vec<Pack<Real>, unit> halves[2];
    KRENE_UNROLL
    for (int half = 0; half < 2; ++half) {
        KRENE_UNROLL
        for (int k = 0; k < unit; ++k) {
            const int lane = 2 * half * unit + k;
            halves[half][k] =
                std::bit_cast<Pack<Real>>(_mm512_insertf64x4(_mm512_castpd256_pd512(load(lane)), load(lane + unit), 1));
        }
        halves[half] = transpose_units(halves[half]);
    }
    Vec<Pack<Real>, 2 * unit> fields;
    KRENE_UNROLL
    for (int f = 0; f < unit; ++f) {
        const auto low = std::bit_cast<__m512>(halves[0][f]);
        const auto high = std::bit_cast<__m512>(halves[1][f]);
        fields[f] = std::bit_cast<Pack<Real>>(_mm512_shuffle_f32x4(low, high, _MM_SHUFFLE(2, 0, 2, 0)));
        fields[unit + f] = std::bit_cast<Pack<Real>>(_mm512_shuffle_f32x4(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
    }
    return fields;
}
#endif

/// As many fields from `first` on as one transposition yields, in a record of `Fields`.
template <class Real, int Fields, class Address>
KRENE_INLINE auto load_chunk(const Address& address, int first) {
#if defined(__AVX512F__)
    if constexpr (Fields >= 2 * unit_width<Real>) {
        return load_two_units<Real>(address, first);
    } else
#endif
        if constexpr (Fields >= unit_width<Real>) {
        return load_one_unit<Real>(address, first);
    } else {
        Real lanes[Pack<Real>::width];
        for (int k = 0; k < Pack<Real>::width; ++k) {
            lanes[k] = address(k)[first];
        }
        return Vec<Pack<Real>, 1>{Pack<Real>::load(lanes)};
    }
}

/// Lane k of field f is `address(k)[f]`. Chunks of fields that the caller leaves unused cost nothing.
template <class Real, int Fields, class Address>
KRENE_INLINE Vec<Pack<Real>, Fields> load_transposed(const Address& address) {
    constexpr int chunk = sizeof(load_chunk<Real, Fields>(address, 0)) / sizeof(Pack<Real>);
    Vec<Pack<Real>, Fields> fields;
    KRENE_UNROLL
    for (int next = 0; next < Fields; next += chunk) {
        const int first = min(next, Fields - chunk); // The last chunk overlaps, so as not to read past the record.
        const auto loaded = load_chunk<Real, Fields>(address, first);
        KRENE_UNROLL
        for (int f = next - first; f < chunk; ++f) {
            fields[first + f] = loaded[f];
        }
    }
    return fields;
}

/// Writes one record per lane, side by side.
template <class Real, int Fields>
KRENE_INLINE void store_transposed(Real* to, const Vec<Pack<Real>, Fields>& fields) {
    constexpr int unit = unit_width<Real>;
    constexpr int width = Pack<Real>::width;
    if constexpr (Fields >= unit) {
        KRENE_UNROLL
        for (int next = 0; next < Fields; next += unit) {
            const int first = min(next, Fields - unit);
            const auto rows = transpose_units(vec<Pack<Real>, unit>(&fields[first]));
            KRENE_UNROLL
            for (int k = 0; k < width; ++k) {
                const auto* row = reinterpret_cast<const char*>(&rows[k % unit]);
                std::memcpy(to + k * Fields + first, row + k / unit * 16, 16);
            }
        }
    } else {
        KRENE_UNROLL
        for (int f = 0; f < Fields; ++f) {
            Real lanes[width];
            fields[f].store(lanes);
            for (int k = 0; k < width; ++k) {
                to[k * Fields + f] = lanes[k];
            }
        }
    }
}

} // namespace krene::detail
