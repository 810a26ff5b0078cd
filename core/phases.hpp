#pragma once

#include <krene/core/model.hpp>

#include <functional>
#include <vector>

namespace krene {

/// Adds up wall time by phase, and shows the phases to Kokkos Tools as regions.
class Phases {
public:
    void time(const char* name, const std::function<void()>& work);

    [[nodiscard]] const std::vector<PhaseTime>& times() const { return times_; }

private:
    std::vector<PhaseTime> times_;
};

} // namespace krene
