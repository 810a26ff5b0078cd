#pragma once

// The GPU's search. Only one candidate in four is a neighbour, so pair physics run on candidates would leave most
// threads of a warp idle. Instead a thread first tests its candidates into masks, and then walks the bits that are set.

#include <krene/core/math/lanes.hpp>
#include <krene/core/neighbors/sorted_points.hpp>

#include <cstring>

namespace krene::detail {

/// Up to 32 consecutive sorted points. Bit k stands for the point `last - k`. A list ends with one that has no bits.
struct alignas(8) Stretch {
    int last;
    unsigned bits;
};

/// The stretches that a thread walks. It may share them with others, and then heeds only its own bits of each.
struct Masks {
    const Stretch* stretches = nullptr;
    const unsigned* own = nullptr;
    int stride = 0; ///< Between stretches.
    int own_stride = 0;

    /// Calls `visit(j)` on each neighbour, in order. It is one loop, so that threads stay in step across stretches.
    template <class Visit>
    KRENE_INLINE void for_each(const Visit& visit) const {
        const Stretch* next = stretches;
        const unsigned* next_own = own;
        Stretch stretch = *next;
        unsigned heeded = *next_own;
        while (stretch.bits != 0) {
            const int k = highest_bit(stretch.bits);
            const int j = stretch.last - k;
            const bool is_own = (heeded & 1U << k) != 0;
            if ((stretch.bits ^= 1U << k) == 0) {
                stretch = *(next += stride);
                heeded = *(next_own += own_stride);
            }
            if (is_own) {
                visit(j);
            }
        }
    }
};

template <class Real>
KRENE_INLINE unsigned sign_bit(Real x) {
    std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits;
    memcpy(&bits, &x, sizeof(x));
    return static_cast<unsigned>(bits >> (8 * sizeof(x) - 1));
}

/// For each query, the bits of its neighbours among the points from `first` up to `end`, with the last in bit 0.
/// They are read four at a time, from a multiple of four on.
template <bool Periodic, class Real, int D, int N>
KRENE_INLINE Vec<unsigned, N> test_points(const SortedPoints<Real, D>& points, const Vec<Vec<Real, D>, N>& queries,
                                          int first, int end) {
    using Four = Aligned<Vec<Real, 4>>;
    const Real radius_squared = square(points.radius);
    Vec<unsigned, N> bits{};
    int j = first & ~3;
    KRENE_KEEP_LOOP
    for (; j < end; j += 4) {
        Four columns[D];
        for (int a = 0; a < D; ++a) {
            columns[a] = *reinterpret_cast<const Four*>(points.coordinates[a] + j);
        }
        for (int k = 0; k < 4; ++k) {
            for (int q = 0; q < N; ++q) {
                Vec<Real, D> offset;
                for (int a = 0; a < D; ++a) {
                    offset[a] = queries[q][a] - columns[a].value[k];
                }
                offset = Periodic ? points.periodicity.shortest(offset) : offset;
                bits[q] = bits[q] << 1U | sign_bit(norm_squared(offset) - radius_squared);
            }
        }
    }
    for (int q = 0; q < N; ++q) {
        bits[q] = bits[q] >> (j - end) & ~0U >> (32 - (end - first));
    }
    return bits;
}

/// Tests the stretches of candidates around some queries inside the period, but no more than `most` after the first
/// `skipped`. Calls `emit(stretch, bits of each query)` on those with a neighbour, and returns whether any are left.
template <class Index, class Real, int D, int N, class Emit>
KRENE_INLINE bool search_stretches(const Index& index, int world, const Vec<Vec<Real, D>, N>& queries, int skipped,
                                   int most, const Emit& emit) {
    Vec<Real, D> low = queries[0];
    Vec<Real, D> high = queries[0];
    for (int q = 1; q < N; ++q) {
        for (int a = 0; a < D; ++a) {
            low[a] = min(low[a], queries[q][a]);
            high[a] = max(high[a], queries[q][a]);
        }
    }
    const bool periodic = index.crosses_a_face(low, high);
    int number = -skipped;
    index.for_each_run(world, low, high, [&](int first, int last) {
        for (int end = 0; first < last; first = end, ++number) {
            end = min((first & ~3) + 32, last);
            if (number < 0 || number >= most) {
                continue;
            }
            const Vec<unsigned, N> bits = periodic ? test_points<true>(index, queries, first, end)
                                                   : test_points<false>(index, queries, first, end);
            Stretch stretch{end - 1, 0};
            for (int q = 0; q < N; ++q) {
                stretch.bits |= bits[q];
            }
            if (stretch.bits != 0) {
                emit(stretch, bits);
            }
        }
    });
    return number > most;
}

/// Calls `visit(j)` on each neighbour of a place, from `kept` if there are any. It has one call of `visit`, which may
/// be a long adjoint, and a dense clump takes several rounds.
template <class Index, class Real, int D, class Visit>
KRENE_INLINE void walk_neighbors(const Index& index, int world, const Vec<Real, D>& place, const Masks& kept,
                                 const Visit& visit) {
    constexpr int most = 64;
    Stretch found[most + 1];
    Masks masks = kept;
    for (int skipped = 0;; skipped += most) {
        bool more = false;
        if (kept.stretches == nullptr) {
            int count = 0;
            more = search_stretches(index, world, Vec<Vec<Real, D>, 1>{index.periodicity.wrapped(place)}, skipped, most,
                                    [&](const Stretch& stretch, const auto& /*bits*/) { found[count++] = stretch; });
            found[count] = {};
            masks = {found, &found[0].bits, 1, 2};
        }
        masks.for_each(visit);
        if (!more) {
            return;
        }
    }
}

} // namespace krene::detail
