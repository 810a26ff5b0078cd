#pragma once

#include <krene/core/math/detail/pack.hpp>

#include <array>
#include <cstdint>
#include <cstring>

namespace krene::detail {

/// For each mask of `Width` lanes, the 32-bit words of its set lanes in order, a byte each.
template <unsigned Width>
inline constexpr auto compress_table = [] {
    constexpr unsigned words_per_lane = 8 / Width;
    std::array<std::uint64_t, 1U << Width> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
        for (unsigned word = 8; word-- > 0;) {
            if ((mask >> (word / words_per_lane) & 1U) != 0) {
                table[mask] = table[mask] << 8U | word;
            }
        }
    }
    return table;
}();

/// Stores the lanes that `keep` marks side by side, bit for bit. A whole pack's room at `to` is overwritten.
template <class Real>
KRENE_INLINE void store_compressed(void* to, Pack<Real> values, unsigned keep) {
#if defined(__AVX512F__)
    // Compressing in a register is several times faster than the instruction that compresses to memory.
    if constexpr (std::is_same_v<Real, float>) {
        _mm512_storeu_ps(to, _mm512_maskz_compress_ps(static_cast<__mmask16>(keep), values.lanes));
    } else {
        _mm512_storeu_pd(to, _mm512_maskz_compress_pd(static_cast<__mmask8>(keep), values.lanes));
    }
#elif defined(__AVX2__)
    const auto bytes = static_cast<long long>(compress_table<Pack<Real>::width>[keep]);
    const __m256i words = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes));
    _mm256_storeu_ps(static_cast<float*>(to), _mm256_permutevar8x32_ps(std::bit_cast<__m256>(values.lanes), words));
#else
    auto* next = static_cast<char*>(to);
    for (int k = 0; k < Pack<Real>::width; ++k) {
        const Real value = values.lanes[k];
        std::memcpy(next, &value, sizeof(Real));
        next += sizeof(Real) * (keep >> k & 1U);
    }
#endif
}

} // namespace krene::detail
