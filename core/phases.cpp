#include <krene/core/phases.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>

namespace krene {

namespace {

struct Region {
    explicit Region(const char* name) { Kokkos::Profiling::pushRegion(name); }
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    ~Region() { Kokkos::Profiling::popRegion(); }
};

} // namespace

void Phases::time(const char* name, const std::function<void()>& work) {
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

} // namespace krene
