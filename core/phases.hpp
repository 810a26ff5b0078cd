#pragma once

#include <krene/core/model.hpp>
#include <krene/core/portability.hpp>

#include <algorithm>
#include <vector>

namespace krene {

/// Adds up wall time by phase, and shows the phases to Kokkos Tools as regions.
class Phases {
public:
    template <class Work>
    void time(const char* name, const Work& work) {
        const Region region(name);
        const Kokkos::Timer timer;
        work();
        Kokkos::fence(); // Otherwise a device's time would be charged to whichever phase next waits for it.
        auto phase = std::find_if(times_.begin(), times_.end(), [&](const PhaseTime& p) { return p.name == name; });
        if (phase == times_.end()) {
            phase = times_.insert(phase, {name, 0});
        }
        phase->seconds += timer.seconds();
    }

    [[nodiscard]] const std::vector<PhaseTime>& times() const { return times_; }

private:
    struct Region {
        explicit Region(const char* name) { Kokkos::Profiling::pushRegion(name); }
        Region(const Region&) = delete;
        Region& operator=(const Region&) = delete;
        ~Region() { Kokkos::Profiling::popRegion(); }
    };

    std::vector<PhaseTime> times_;
};

} // namespace krene
