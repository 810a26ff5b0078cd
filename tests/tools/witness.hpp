#pragma once

// A Kokkos Tools library, and what it has seen.

#include <cstdint>
#include <set>
#include <string>

namespace krene::test {

struct Witness {
    std::set<std::string> kernels;
    std::set<std::string> allocations;
    std::uint64_t copied_bytes = 0; ///< From one View into host memory. On a CPU that is every copy.
};

Witness& witness();

} // namespace krene::test
