#pragma once

#include <krene/core/portability.hpp>

#include <cstdint>

namespace krene {

/// What works on one large task together: the lanes of one thread on a CPU, and a team of threads on a GPU.
/// Loops run over packs of lanes, and all else is repeated by every member.
struct Crew {
#ifdef KRENE_GPU_PATH
    const Kokkos::TeamPolicy<>::member_type& team;
#endif

    /// Calls `body(pack, result)`. `Result{}` is the identity, and results `join` in any order.
    template <class Result, class Body>
    [[nodiscard]] KRENE_INLINE Result reduce(int packs, const Body& body) const {
        Result result{};
#ifdef KRENE_GPU_PATH
        Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, packs), body, Joined<Result>(result));
#else
        for (int pack = 0; pack < packs; ++pack) {
            body(pack, result);
        }
#endif
        return result;
    }

    /// Calls `body(pack, sum, is_final)`, which adds to `sum`. When `is_final`, that starts as the earlier packs'.
    template <class Body>
    KRENE_INLINE void scan(int packs, const Body& body) const {
#ifdef KRENE_GPU_PATH
        Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, packs),
                              [&](int pack, std::int64_t& sum, bool is_final) { body(pack, sum, is_final); });
        team.team_barrier();
#else
        std::int64_t sum = 0;
        for (int pack = 0; pack < packs; ++pack) {
            body(pack, sum, true);
        }
#endif
    }
};

/// Launches `body(crew, task)` over tasks of about `size` items each.
template <class Body>
KRENE_LAUNCHES void for_each_task(const char* label, int tasks, [[maybe_unused]] int size, const Body& body) {
#ifdef KRENE_GPU_PATH
    using Policy = Kokkos::TeamPolicy<>;
    const auto kernel = KOKKOS_LAMBDA(const Policy::member_type& team) {
        body(Crew{team}, team.league_rank());
    };
    const int most = Policy(tasks, 1).team_size_max(kernel, Kokkos::ParallelForTag{});
    int members = 1;
    while (2 * members <= most && (members < 32 || 8 * members < size)) {
        members *= 2;
    }
    Kokkos::parallel_for(label, Policy(tasks, members), kernel);
#else
    Kokkos::parallel_for(label, tasks, [&](int task) { body(Crew{}, task); });
#endif
}

} // namespace krene
