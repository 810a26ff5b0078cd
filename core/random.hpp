#pragma once

#include <krene/core/portability.hpp>

#include <cstdint>

namespace krene {

/// Counter-based random numbers: each is a hash of its seed, stream and index, so there is no state to save.
class RandomStream {
public:
    /// The streams of training. Any other enumeration or whole number serves too.
    enum class Purpose : std::uint8_t { weights, training_targets, unseen_targets, directions, jitter };

    template <class Stream>
    KRENE_INLINE RandomStream(std::uint64_t seed, Stream stream)
        : key_(mix(mix(0, seed), static_cast<std::uint64_t>(stream))) {}

    [[nodiscard]] KRENE_INLINE std::uint64_t bits(std::uint64_t index) const { return mix(key_, index); }

    [[nodiscard]] KRENE_INLINE double uniform(std::uint64_t index, double low, double high) const {
        return low + ((high - low) * static_cast<double>(bits(index) >> 11) * 0x1p-53);
    }

private:
    /// Output number `index` of SplitMix64 (Steele, Lea and Flood 2014).
    KRENE_INLINE static std::uint64_t mix(std::uint64_t key, std::uint64_t index) {
        std::uint64_t z = key + ((index + 1) * 0x9e3779b97f4a7c15);
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::uint64_t key_;
};

} // namespace krene
