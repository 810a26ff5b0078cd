#include <krene/app/study/analysis.hpp>

#include <algorithm>

namespace krene::app::study {
namespace {

/// The same variant, as another study runs it.
std::optional<Case> case_like(const Case& setting, const Study& study) {
    const std::vector<Case> cases = study.sweep.variants(setting.size);
    const auto own = std::ranges::find(cases, setting.variant(), &Case::variant);
    return own != cases.end() ? std::optional(*own) : std::nullopt;
}

double rate_or_zero(const Study& study, const Case& setting) {
    return study.trial(setting) != nullptr ? rate_of(*study.trial(setting)).median : 0;
}

/// Application efficiency: against the fastest structure in that precision on that machine.
double share_of_best(const Study& study, const Case& setting) {
    double best = 0;
    for (const Case& other : study.sweep.variants(setting.size)) {
        best = std::max(best, other.precision == setting.precision ? rate_or_zero(study, other) : 0);
    }
    return best > 0 ? rate_or_zero(study, setting) / best : 0;
}

void add_portabilities(std::span<const Study> studies, const std::vector<Case>& cases, std::vector<Portability>& all) {
    const auto first = std::ssize(all);
    const auto note = [&](const std::string& subject, const std::string& against, std::size_t study, double value) {
        auto row = std::find_if(all.begin() + first, all.end(),
                                [&](const Portability& p) { return p.subject == subject && p.against == against; });
        if (row == all.end()) {
            row = all.insert(row, {cases[0].variant(), subject, against, std::vector<double>(studies.size())});
        }
        row->efficiencies[study] += value;
    };
    for (std::size_t k = 0; k < studies.size(); ++k) {
        note("step", "the best structure", k, share_of_best(studies[k], cases[k]));
        for (const Placement& placed : placements_of(studies[k], cases[k])) {
            note("step", "the roofline", k, placed.least_seconds / median_seconds(*studies[k].trial(cases[k])));
            note(placed.pass, "the roofline", k, placed.efficiency());
        }
    }
}

} // namespace

double median_seconds(const Trial& trial) {
    std::vector<double> sorted = trial.step_seconds;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

Rate rate_of(const Trial& trial) {
    const auto particles = static_cast<double>(trial.particles);
    const auto [fastest, slowest] = std::ranges::minmax(trial.step_seconds);
    return {particles / median_seconds(trial), particles / slowest, particles / fastest};
}

std::vector<ScalingPoint> points_of(const Study& study, const Scaling& scaling) {
    std::vector<ScalingPoint> points;
    double first_rate = 0;
    for (const Case& setting : scaling.cases) {
        if (const Trial* trial = study.trial(setting)) {
            const auto [median, least, most] = rate_of(*trial);
            const int workers = scaling.workers(setting);
            first_rate = points.empty() ? median : first_rate;
            const double ideal = points.empty() ? 1 : static_cast<double>(workers) / points.front().workers;
            points.push_back({setting,
                              workers,
                              {median / first_rate, least / first_rate, most / first_rate},
                              median / first_rate / ideal});
        }
    }
    return points;
}

double peak_of(const Ceilings& ceilings, const std::string& precision) {
    return precision == "double" ? ceilings.double_operations_per_second : ceilings.single_operations_per_second;
}

std::vector<Placement> placements_of(const Study& study, const Case& setting) {
    const Trial* const trial = study.trial(setting);
    std::vector<Placement> placements;
    if (trial == nullptr || study.machine() == nullptr) {
        return placements;
    }
    const Ceilings& roofs = study.machine()->ceilings;
    for (const PhaseSpread& phase : trial->phases) {
        if (trial->costs.contains(phase.name)) {
            const Cost& cost = trial->costs.at(phase.name);
            const double moving = static_cast<double>(cost.bytes) / roofs.bytes_per_second;
            const double working = static_cast<double>(cost.operations) / peak_of(roofs, setting.precision);
            placements.push_back({phase.name, cost, phase.mean, std::max(moving, working), moving > working});
        }
    }
    return placements;
}

double portability(std::span<const double> efficiencies) {
    double sum = 0;
    for (const double efficiency : efficiencies) {
        if (efficiency <= 0) {
            return 0;
        }
        sum += 1 / efficiency;
    }
    return static_cast<double>(efficiencies.size()) / sum;
}

std::optional<std::int64_t> common_size(std::span<const Study> studies) {
    std::optional<std::int64_t> largest;
    for (const std::int64_t size : studies.front().sweep.sizes) {
        const auto has_it = [&](const Study& study) { return std::ranges::binary_search(study.sweep.sizes, size); };
        largest = std::ranges::all_of(studies, has_it) ? size : largest;
    }
    return largest;
}

std::vector<Portability> portabilities_of(std::span<const Study> studies) {
    std::vector<Portability> all;
    for (const Case& setting : studies.front().sweep.variants(common_size(studies).value())) {
        std::vector<Case> cases;
        for (const Study& study : studies) {
            if (const std::optional<Case> own = case_like(setting, study)) {
                cases.push_back(*own);
            }
        }
        if (cases.size() == studies.size()) {
            add_portabilities(studies, cases, all);
        }
    }
    return all;
}

std::vector<Agreement> agreements_of(std::span<const Study> studies) {
    struct Reference {
        std::string name;
        const Answer* answer;
    };
    std::vector<Agreement> all;
    std::map<std::int64_t, Reference> openings;
    for (const Study& study : studies) {
        std::map<std::int64_t, Reference> trials;
        for (const Job& job : study.jobs) {
            const auto compare = [&](auto& references, const Reference& own) {
                if (const auto [first, is_new] = references.try_emplace(job.setting.size, own); !is_new) {
                    all.push_back({study.label(), job.name(), first->second.name,
                                   first->second.answer->distance_to(*own.answer)});
                }
            };
            if (job.opening) {
                compare(openings, {job.name() + " of " + study.label(), &*job.opening});
            } else if (job.trial) {
                compare(trials, {job.name(), &job.trial->answer});
            }
        }
    }
    return all;
}

} // namespace krene::app::study
