#pragma once

#include <krene/app/study/study.hpp>

namespace krene::app::study {

/// Particle-steps a second, over the repeats.
struct Rate {
    double median = 0;
    double least = 0;
    double most = 0;
};

double median_seconds(const Trial& trial);
Rate rate_of(const Trial& trial);

struct ScalingPoint {
    Case setting;
    int workers = 0;
    Rate speed_up; ///< Over the first point's median.
    double efficiency = 0;
};

/// Of the cases that are done. Rates are per particle, so weak scaling does not mind that a lattice misses its size.
std::vector<ScalingPoint> points_of(const Study& study, const Scaling& scaling);

/// A pass under the roofline (Williams, Waterman and Patterson 2009).
struct Placement {
    std::string pass;
    Cost cost;
    double seconds = 0;
    double least_seconds = 0; ///< That the roofs allow.
    bool is_bound_by_memory = false;

    [[nodiscard]] double intensity() const {
        return static_cast<double>(cost.operations) / static_cast<double>(cost.bytes);
    }
    [[nodiscard]] double operations_per_second() const { return static_cast<double>(cost.operations) / seconds; }
    [[nodiscard]] double efficiency() const { return least_seconds / seconds; }
};

double peak_of(const Ceilings& ceilings, const std::string& precision);

/// In the order of a step. Empty unless the case and the machine have both been measured.
std::vector<Placement> placements_of(const Study& study, const Case& setting);

/// Pennycook, Sewall and Lee's (2019) metric: the harmonic mean over the machines, or zero if one cannot run it.
double portability(std::span<const double> efficiencies);

struct Portability {
    std::string variant;
    std::string subject;
    std::string against;
    std::vector<double> efficiencies; ///< By study.
};

/// The largest that all have in their sweeps.
std::optional<std::int64_t> common_size(std::span<const Study> studies);

/// At that size, for the variants that all have in their sweeps.
std::vector<Portability> portabilities_of(std::span<const Study> studies);

/// One answer against another that it should equal.
struct Agreement {
    std::string machine;
    std::string job;
    std::string reference;
    double distance = 0;

    [[nodiscard]] bool holds() const { return distance <= Answer::tolerance; }
};

/// Each trial against the first from its state, and each state's opening against the first machine's of its size.
std::vector<Agreement> agreements_of(std::span<const Study> studies);

} // namespace krene::app::study
