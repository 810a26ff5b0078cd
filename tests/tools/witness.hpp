#pragma once

// A Kokkos Tools library, and what it has seen.

#include <cstdint>
#include <set>
#include <string>

namespace krene::test {

struct Witness {
    std::set<std::string> kernels;
    std::set<std::string> allocations;
    std::uint64_t copied_bytes = 0; ///< To the host.
};

Witness& witness();

} // namespace krene::test
