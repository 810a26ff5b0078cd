#pragma once

#include <krene/core/portability.hpp>

namespace krene {

/// Tells a rank's own sorted particles from its ghosts. By default there are no ghosts.
struct Ownership {
    const int* order = nullptr;
    int owned = 0; ///< Before they were sorted, the ghosts came last.

    [[nodiscard]] KRENE_INLINE bool is_ghost(int item) const { return order != nullptr && order[item] >= owned; }
};

} // namespace krene
