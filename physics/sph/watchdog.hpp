#pragma once

#include <krene/core/archive.hpp>
#include <krene/physics/sph/defaults.hpp>

#include <cstdint>

namespace krene::sph {

/// Stops a run that has left physics behind, and says what probably caused it.
class Watchdog {
public:
    struct Report {
        std::int64_t step = 0;
        double time = 0;
        double speed = 0; ///< Of the fastest particle.
        bool broken = false;
        double compressed_share = 0; ///< Of the particles.
    };

    /// The definition has its defaults filled in.
    Watchdog(const Definition& definition, const Layout& layout, bool guard_compression);

    /// Throws RunError.
    void check(const Report& report);

    void keep(Archive& archive) { archive("last_relaxed", last_relaxed_); }

private:
    [[nodiscard]] std::string likely_cause() const;

    Definition definition_;
    bool guard_compression_;
    double expected_speed_;
    double stable_step_;
    double patience_; ///< How long compression may last, since an impact compresses any water for a moment.
    double last_relaxed_ = 0;
};

} // namespace krene::sph
