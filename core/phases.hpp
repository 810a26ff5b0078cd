#pragma once

#include <krene/core/model.hpp>

#include <functional>
#include <vector>

namespace krene {

/// Adds up wall time by phase, and shows the phases to Kokkos Tools as regions.
class Phases {
public:
    void time(const char* name, const std::function<void()>& work);

    /// Gives a phase the cost that `count` finds, but only while costs are counted.
    void note_cost(const char* name, const std::function<Cost()>& count);
    void count_costs(bool counts) { counts_costs_ = counts; }

    [[nodiscard]] const std::vector<PhaseTime>& times() const { return times_; }

private:
    PhaseTime& named(const char* name);

    std::vector<PhaseTime> times_;
    bool counts_costs_ = false;
};

} // namespace krene
