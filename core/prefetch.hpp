#pragma once

#include <krene/core/portability.hpp>

#include <cstdint>

namespace krene {

/// Asks a CPU for `bytes` that start `ahead` bytes past `base`, and that need not exist. A block touches too many
/// short stretches of memory, with too much work between them, for the hardware to see them coming.
KRENE_INLINE void prefetch([[maybe_unused]] const void* base, [[maybe_unused]] std::ptrdiff_t ahead,
                           [[maybe_unused]] int bytes) {
#ifndef KRENE_GPU_PATH
    constexpr int cache_line = 64;
    const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(ahead);
    for (int offset = 0; offset < bytes; offset += cache_line) {
        __builtin_prefetch(reinterpret_cast<const void*>(first + offset));
    }
#endif
}

} // namespace krene
