#include <krene/app/training/planner.hpp>

#include <krene/core/io/csv_reader.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace krene::app {
namespace {

using Measurement = ObjectiveTerm::Measurement;

/// Those within the run, in order of time.
std::vector<Measurement> read_measurements(const InputFile& file, const std::vector<std::string>& columns, double end) {
    std::vector<Measurement> measurements;
    for (const std::vector<double>& row : io::read_time_table(file.text, file.origin, columns)) {
        const bool has_value = !std::all_of(row.begin() + 1, row.end(), [](double value) { return std::isnan(value); });
        if (has_value && row[0] >= 0 && row[0] <= end * (1 + 1e-9)) {
            measurements.push_back({.time = row[0], .values = {row.begin() + 1, row.end()}});
        }
    }
    std::ranges::sort(measurements, {}, &Measurement::time);
    for (std::size_t c = 0; c < columns.size(); ++c) {
        const auto is_informative = [&](const Measurement& row) { return row.time > 0 && !std::isnan(row.values[c]); };
        if (std::ranges::none_of(measurements, is_informative)) {
            throw InputError(fmt::format("{}: {} has no value at a time after 0 and up to the end, {} s", file.origin,
                                         columns[c], end));
        }
    }
    return measurements;
}

ObjectiveTerm plan_term(const Planner& planner, const std::string& key, TrainingScene::Term& table) {
    table.name = table.name.value_or(table.probe);
    ObjectiveTerm term{.name = *table.name,
                       .columns = planner.ports.columns_of(key + ".probe", table.probe),
                       .weight = table.weight,
                       .reduction = table.reduce};
    const std::string one_each = fmt::format("expected {}, one for each column of the probe", term.columns.size());
    require(!table.value || !table.file, key + ".value", "a term has a value or a file, not both");
    require(!table.columns || table.file, key + ".columns", "names columns of a file, but the term has none");
    if (table.value) {
        require(table.value->size() == term.columns.size(), key + ".value", one_each);
        term.goal = *table.value;
    }
    if (table.file) {
        table.columns = table.columns.value_or(term.columns);
        require(table.columns->size() == term.columns.size(), key + ".columns", one_each);
        term.measurements =
            planner.inputs.parse(planner.document, key + ".file", *table.file, "table", [&](const InputFile& file) {
                return read_measurements(file, *table.columns, planner.ports.end);
            });
    }
    return term;
}

} // namespace

Objective Planner::plan_objective(std::vector<TrainingScene::Term>& tables) const {
    // Terms name columns of the results, beside these.
    std::set<std::string> taken{"", "update", "loss", "gradient", "controller", "target.x", "target.y", "target.z"};
    Objective objective;
    for (std::size_t k = 0; k < tables.size(); ++k) {
        const std::string key = element_key("objective", k);
        objective.push_back(plan_term(*this, key, tables[k]));
        require(taken.insert(objective.back().name).second, key + ".name",
                fmt::format("\"{}\" is taken; give this term another name", objective.back().name));
    }
    return objective;
}

} // namespace krene::app
