#include <krene/app/study/table.hpp>

#include <krene/app/units.hpp>
#include <krene/core/io/csv.hpp>
#include <krene/core/io/svg.hpp>

#include <fmt/format.h>

namespace krene::app::study {
namespace {

using Json = nlohmann::ordered_json;

/// A spreadsheet would take text for a formula if it began with one of these signs.
std::string csv_text(const std::string& text) {
    return io::csv_cell(text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text);
}

std::string shown(const Json& cell, const Table::Column& column) {
    if (!cell.is_number()) {
        return cell.is_string() ? io::svg::escaped(cell.get<std::string>()) : "";
    }
    const auto value = cell.get<double>();
    if (column.look == Table::Column::percent) {
        return fmt::format("{:.1f}%", 100 * value);
    }
    if (column.look == Table::Column::prefixed) {
        return with_prefix(value, column.unit);
    }
    return cell.is_number_integer() ? cell.dump()
           : value >= 999.5         ? fmt::format("{:.0f}", value)
                                    : fmt::format("{:.3g}", value);
}

} // namespace

Json Table::to_json() const {
    Json all = Json::array();
    for (const Json& row : rows) {
        Json& named = all.emplace_back();
        for (std::size_t k = 0; k < columns.size(); ++k) {
            named[columns[k].key] = row.at(k);
        }
    }
    return all;
}

std::string Table::to_csv() const {
    std::string text;
    const auto add = [&](std::size_t column, const std::string& cell) {
        text += cell + (column + 1 < columns.size() ? ',' : '\n');
    };
    for (std::size_t k = 0; k < columns.size(); ++k) {
        add(k, csv_text(columns[k].key));
    }
    for (const Json& row : rows) {
        for (std::size_t k = 0; k < columns.size(); ++k) {
            const Json& cell = row.at(k);
            add(k, cell.is_string() ? csv_text(cell.get<std::string>()) : cell.is_null() ? "" : cell.dump());
        }
    }
    return text;
}

std::string Table::to_html() const {
    std::string text = "<table>\n<tr>";
    for (std::size_t k = 0; k < columns.size(); ++k) {
        const bool holds_text = !rows.empty() && rows.front().at(k).is_string();
        text += fmt::format("<th{}>{}</th>", holds_text ? " class='text'" : "", io::svg::escaped(columns[k].heading));
    }
    for (const Json& row : rows) {
        text += "</tr>\n<tr>";
        for (std::size_t k = 0; k < columns.size(); ++k) {
            text += fmt::format("<td{}>{}</td>", row.at(k).is_string() ? " class='text'" : "",
                                shown(row.at(k), columns[k]));
        }
    }
    return text + "</tr>\n</table>\n";
}

} // namespace krene::app::study
