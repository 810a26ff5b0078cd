#pragma once

#include <array>
#include <bitset>
#include <span>
#include <string>
#include <vector>

namespace krene {

/// Where a rank runs.
struct Seat {
    std::array<char, 65> host{};
    std::bitset<1024> cores;       ///< That any of its threads may use.
    std::array<char, 16> device{}; ///< The bus address of its GPU, if it has one.
    int threads = 1;

    /// The host and the cores of this process.
    static Seat own();

    [[nodiscard]] bool shares_cores(const Seat& other) const {
        return host == other.host && (cores & other.cores).any();
    }

    /// For a CPU, its host's.
    [[nodiscard]] bool shares_memory(const Seat& other) const { return host == other.host && device == other.device; }

    /// Such as "node7, 16 threads on cores 0-15, GPU 0000:41:00.0".
    [[nodiscard]] std::string describe() const;
};

/// A sentence for the first ranks that have more threads than cores between them, and one for the first that share a
/// GPU. `seats` are by rank.
std::vector<std::string> crowding(std::span<const Seat> seats);

} // namespace krene
