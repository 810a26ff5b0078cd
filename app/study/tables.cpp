#include <krene/app/study/tables.hpp>

#include <krene/app/study/analysis.hpp>

#include <fmt/format.h>

namespace krene::app::study {
namespace {

using Json = nlohmann::ordered_json;
using Column = Table::Column;

/// Rows that are each about a case on a machine.
Table table_of_cases(const std::string& explanation, const std::vector<Column>& own) {
    Table table{explanation,
                {{"machine", "Machine"},
                 {"size", "Size"},
                 {"precision", "Precision"},
                 {"neighbors", "Structure"},
                 {"ranks", "Ranks"},
                 {"threads", "Threads"}}};
    table.columns.insert(table.columns.end(), own.begin(), own.end());
    return table;
}

void add_row(Table& table, const Study& study, const Case& setting, const Json& own) {
    Json row{study.label(), setting.size, setting.precision, setting.neighbors, setting.ranks, setting.threads};
    row.insert(row.end(), own.begin(), own.end());
    table.rows.push_back(row);
}

} // namespace

Table machine_table(std::span<const Study> studies) {
    Table table{"Bandwidth is STREAM's triad, and a peak is that of multiply-adds in registers, both on one rank.",
                {{"machine", "Machine"},
                 {"bytes_per_second", "Bandwidth", Column::prefixed, "B/s"},
                 {"single_operations_per_second", "Peak, single", Column::prefixed, "flop/s"},
                 {"double_operations_per_second", "Peak, double", Column::prefixed, "flop/s"},
                 {"processor", "Processor"},
                 {"device", "GPU"},
                 {"threads", "Threads"},
                 {"lanes", "Lanes"},
                 {"memory_bytes", "Memory", Column::prefixed, "B"},
                 {"backend", "Back end"},
                 {"kokkos", "Kokkos"},
                 {"compiler", "Compiler"},
                 {"version", "Krene"},
                 {"commit", "Commit"},
                 {"host", "Host"},
                 {"system", "System"}}};
    for (const Study& study : studies) {
        if (const Machine* m = study.machine()) {
            const Build& b = study.build;
            table.rows.push_back({study.label(), m->ceilings.bytes_per_second, m->ceilings.single_operations_per_second,
                                  m->ceilings.double_operations_per_second, m->processor, m->device, m->threads,
                                  m->lanes, m->memory_bytes, b.backend, b.kokkos, b.compiler, b.version, b.commit,
                                  m->host, m->system});
        }
    }
    return table;
}

Table trial_table(std::span<const Study> studies) {
    Table table =
        table_of_cases("Rates are particle-steps a second: the median of the repeats, the least and the most.",
                       {{"particles", "Particles"},
                        {"step_milliseconds", "Step, ms"},
                        {"rate", "Rate", Column::prefixed},
                        {"rate_min", "Least", Column::prefixed},
                        {"rate_max", "Most", Column::prefixed},
                        {"repeats", "Repeats"},
                        {"note", "Note"}});
    for (const Study& study : studies) {
        for (const Job& job : study.jobs) {
            if (job.trial) {
                const Trial& trial = *job.trial;
                const auto [median, least, most] = rate_of(trial);
                add_row(table, study, job.setting,
                        {trial.particles, 1e3 * median_seconds(trial), median, least, most, trial.step_seconds.size(),
                         trial.warning});
            } else if (job.kind == Job::Kind::trial) {
                add_row(table, study, job.setting,
                        {nullptr, nullptr, nullptr, nullptr, nullptr, 0,
                         job.failure.empty() ? "not run" : "failed: " + job.failure});
            }
        }
    }
    return table;
}

Table scaling_table(std::span<const Study> studies) {
    Table table = table_of_cases("Strong scaling keeps the size, and weak scaling the size per thread or rank.",
                                 {{"scaling", "Scaling"},
                                  {"over", "Over"},
                                  {"speed_up", "Rate over the first"},
                                  {"efficiency", "Efficiency", Column::percent}});
    for (const Study& study : studies) {
        for (const Scaling& scaling : study.sweep.scalings()) {
            for (const ScalingPoint& point : points_of(study, scaling)) {
                add_row(table, study, point.setting,
                        {scaling.is_weak ? "weak" : "strong", scaling.is_over_ranks ? "ranks" : "threads",
                         point.speed_up.median, point.efficiency});
            }
        }
    }
    return table;
}

Table pass_table(std::span<const Study> studies) {
    Table table = table_of_cases(
        "Counted over one step. Bytes are the items' own records, and gathered bytes their neighbours'. A pass's time "
        "includes its search for neighbours, which counts as no operation. Sizes that fit a cache may pass the roof.",
        {{"pass", "Pass"},
         {"milliseconds", "Time, ms"},
         {"pairs", "Pairs", Column::prefixed},
         {"operations", "Operations", Column::prefixed},
         {"bytes", "Bytes", Column::prefixed, "B"},
         {"gathered_bytes", "Gathered", Column::prefixed, "B"},
         {"intensity", "Flop/B"},
         {"operations_per_second", "Rate", Column::prefixed, "flop/s"},
         {"roof", "Roof"},
         {"efficiency", "Of the roof", Column::percent}});
    for (const Study& study : studies) {
        for (const Job& job : study.jobs) {
            for (const Placement& p : placements_of(study, job.setting)) {
                add_row(table, study, job.setting,
                        {p.pass, 1e3 * p.seconds, p.cost.pairs, p.cost.operations, p.cost.bytes, p.cost.gathered_bytes,
                         p.intensity(), p.operations_per_second(), p.is_bound_by_memory ? "memory" : "arithmetic",
                         p.efficiency()});
            }
        }
    }
    return table;
}

Table phase_table(std::span<const Study> studies) {
    Table table = table_of_cases("Milliseconds of a step, over the ranks.", {{"phase", "Phase"},
                                                                             {"min_milliseconds", "Least"},
                                                                             {"mean_milliseconds", "Mean"},
                                                                             {"max_milliseconds", "Most"}});
    for (const Study& study : studies) {
        for (const Job& job : study.jobs) {
            for (const auto& [name, least, mean, most] : job.trial ? job.trial->phases : std::vector<PhaseSpread>()) {
                add_row(table, study, job.setting, {name, 1e3 * least, 1e3 * mean, 1e3 * most});
            }
        }
    }
    return table;
}

Table answer_table(std::span<const Study> studies) {
    Table table{fmt::format("The velocities after the warm-up, as a share of what it changed. They agree within {}.",
                            Answer::tolerance),
                {{"machine", "Machine"},
                 {"job", "Job"},
                 {"reference", "Against"},
                 {"distance", "Distance"},
                 {"agrees", "Agrees"}}};
    for (const Agreement& a : agreements_of(studies)) {
        table.rows.push_back({a.machine, a.job, a.reference, a.distance, a.holds() ? "yes" : "NO"});
    }
    return table;
}

Table portability_table(std::span<const Study> studies) {
    Table table{"Each machine's efficiency at the largest size that all have, and Pennycook's metric: their harmonic "
                "mean, or zero if any machine has no result.",
                {{"size", "Size"},
                 {"variant", "Variant"},
                 {"subject", "Of"},
                 {"against", "Against"},
                 {"portability", "Portability", Column::percent}}};
    for (const Study& study : studies) {
        table.columns.push_back({"on " + study.label(), study.label(), Column::percent});
    }
    for (const Portability& p : studies.size() > 1 ? portabilities_of(studies) : std::vector<Portability>()) {
        Json& row = table.rows.emplace_back(
            Json{common_size(studies).value(), p.variant, p.subject, p.against, portability(p.efficiencies)});
        std::ranges::copy(p.efficiencies, std::back_inserter(row));
    }
    return table;
}

} // namespace krene::app::study
