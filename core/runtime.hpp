#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/distributed/seat.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace krene {

/// Keeps Kokkos initialised. A process has one, and every model dies before it.
class Runtime {
public:
    /// Applies the Kokkos flags among `argv`, in the spelling of any supported version, and ignores the rest.
    /// Throws InputError for a flag that Kokkos does not know. Unless the flags or the environment say otherwise, ranks
    /// on one host divide its cores and take its GPUs in turn.
    Runtime(int argc, const char* const* argv, Ranks ranks = {}, bool gpu_aware_mpi = false);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();
};

inline bool is_kokkos_flag(std::string_view argument) {
    return argument.starts_with("--kokkos-");
}

/// Where kernels run.
struct Platform {
    std::string back_end;
    int threads = 1;    ///< On the host.
    std::string device; ///< The GPU in use, or empty.
    int devices = 0;    ///< The GPUs in sight.
    std::string kokkos_version;
    std::string compiler;
    int lanes = 1;           ///< The reals in single precision that a thread works on at once.
    std::vector<Seat> seats; ///< By rank.
};

/// Needs a live Runtime.
Platform platform();

/// The bytes that particle data may use: what is free on the GPU, or else the least of the physical memory,
/// the control group's limit and the address-space limit. Among several ranks, each gets the least share that any has.
std::int64_t available_memory();

/// Whether messages go straight from and to the memory that kernels use.
bool mpi_reads_the_device();

} // namespace krene
