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
    // Without both fences, a device's time would be charged to whichever phase next waits for it.
    Kokkos::fence();
    const Region region(name);
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    named(name).seconds += timer.seconds();
}

void Phases::note_cost(const char* name, const std::function<Cost()>& count) {
    if (counts_costs_) {
        named(name).cost = count();
    }
}

PhaseTime& Phases::named(const char* name) {
    const auto phase = std::find_if(times_.begin(), times_.end(), [&](const PhaseTime& p) { return p.name == name; });
    return phase != times_.end() ? *phase : times_.emplace_back(PhaseTime{name});
}

} // namespace krene
