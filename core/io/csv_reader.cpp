#include <krene/core/io/csv_reader.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

namespace krene::io {
namespace {

using Cells = std::vector<std::string>;

std::string trimmed(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

bool is_spelled_like(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(a, b, {}, lower, lower);
}

/// A spreadsheet's errors, such as #N/A, are not.
bool is_comment(const std::string& cell) {
    return cell.starts_with('#') && std::isupper(static_cast<unsigned char>(cell[1])) == 0;
}

/// Splits text into rows of cells, as RFC 4180 has it, with any line ending.
struct Rows {
    std::string_view rest;
    char separator = ',';
    int line = 0; ///< On which the last row began.
    int lines_read = 0;
    bool in_quotes = false;

    Cells next() {
        line = lines_read + 1;
        Cells cells(1);
        for (bool was_quoted = false; !rest.empty();) {
            const char letter = rest.front();
            rest.remove_prefix(letter == '\r' && rest.starts_with("\r\n") ? 2 : 1);
            const bool ends_line = letter == '\n' || letter == '\r';
            lines_read += ends_line ? 1 : 0;
            if (letter == '"' && in_quotes && rest.starts_with('"')) {
                cells.back() += letter;
                rest.remove_prefix(1);
            } else if (letter == '"' && (in_quotes || (!was_quoted && trimmed(cells.back()).empty()))) {
                in_quotes = !in_quotes;
                was_quoted = true;
            } else if (ends_line && !in_quotes) {
                break;
            } else if (letter == separator && !in_quotes) {
                cells.emplace_back();
                was_quoted = false;
            } else {
                cells.back() += letter;
            }
        }
        std::ranges::transform(cells, cells.begin(), trimmed);
        return cells;
    }
};

class TableReader {
public:
    /// Where a column is among a row's cells, if it is there.
    using Place = std::optional<std::size_t>;

    /// The header is the first line with the column `key`, which a message calls `description`.
    TableReader(std::string_view text, const std::string& file_name, const Column& key, std::string_view description)
        : file_name_(file_name), rows_{text} {
        if (text.starts_with("\xef\xbb\xbf")) {
            rows_.rest.remove_prefix(3);
        }
        for (; !rows_.rest.empty(); rows_.next()) {
            if (try_header(',', key) || try_header(';', key) || try_header('\t', key)) {
                return;
            }
        }
        throw InputError(fmt::format("{}:1: expected a header with a column {}, and commas, semicolons or tabs between "
                                     "the columns",
                                     file_name, description));
    }

    /// The first `filled` columns need a number in every row.
    void read(std::span<const Column> columns, std::size_t filled, const TakeRow& take) {
        std::vector<Place> places;
        for (const Column& column : columns) {
            const std::string* name = spelling_of(column);
            places.push_back(name || column.is_needed ? place_of(name ? *name : column.spellings.front()) : Place());
        }
        while (!rows_.rest.empty()) {
            const Cells cells = rows_.next();
            if (rows_.in_quotes) {
                refuse("a quotation mark is never closed");
            }
            if (used(cells) > 0 && !is_comment(cells.front())) {
                const std::vector<double> row = read_row(cells, places, filled);
                for (std::size_t c = 0; c < filled; ++c) {
                    if (std::isnan(row[c])) {
                        refuse(fmt::format("the {} is missing", columns[c].spellings.front()));
                    }
                }
                take(row);
            }
        }
    }

private:
    static std::size_t used(const Cells& cells) {
        return cells.rend() - std::find_if(cells.rbegin(), cells.rend(), [](const auto& c) { return !c.empty(); });
    }

    [[noreturn]] void refuse(std::string_view cause) const {
        throw InputError(fmt::format("{}:{}: {}", file_name_, rows_.line, cause));
    }

    [[nodiscard]] const std::string* spelling_of(const Column& column) const {
        const auto found = std::ranges::find_first_of(column.spellings, header_, is_spelled_like);
        return found == column.spellings.end() ? nullptr : &*found;
    }

    bool try_header(char separator, const Column& key) {
        Rows ahead = rows_;
        ahead.separator = separator;
        header_ = ahead.next();
        const bool is_header = used(header_) > 1 && spelling_of(key) != nullptr;
        if (is_header) {
            rows_ = ahead;
        }
        return is_header;
    }

    /// Case matters only where it must.
    [[nodiscard]] std::size_t place_of(const std::string& column) const {
        const std::string name = trimmed(column);
        const bool is_exact = std::ranges::count(header_, name) > 0;
        const auto matches = [&](const auto& cell) { return is_exact ? cell == name : is_spelled_like(cell, name); };
        if (const auto count = std::ranges::count_if(header_, matches); count != 1) {
            refuse(fmt::format("expected one column \"{}\", found {} among \"{}\"", name, count,
                               fmt::join(header_, "\", \"")));
        }
        return std::ranges::find_if(header_, matches) - header_.begin();
    }

    std::vector<double> read_row(const Cells& cells, std::span<const Place> places, std::size_t filled) {
        if (cells.size() < used(header_) || used(cells) > header_.size()) {
            refuse(fmt::format("expected {} cells, as in the header, found {}", used(header_), cells.size()));
        }
        std::vector<double> row(places.size());
        for (std::size_t c = 0; c < places.size(); ++c) {
            row[c] = places[c] ? number(cells[*places[c]], header_[*places[c]], c >= filled) : 0;
        }
        return row;
    }

    double number(const std::string& cell, const std::string& column, bool may_be_empty) {
        std::string digits = cell.substr(cell.starts_with('+') ? 1 : 0);
        if (const std::size_t mark = digits.find_first_of(".,"); mark != std::string::npos) {
            // The other mark may group thousands, which would change the value without a sign of it.
            if (digits[mark] != decimal_mark_.value_or(rows_.separator == ',' ? '.' : digits[mark])) {
                refuse(fmt::format("{} is \"{:.40}\", but this file's decimal mark is '{}'; write all numbers with "
                                   "that mark and no other",
                                   column, cell, decimal_mark_.value_or('.')));
            }
            decimal_mark_ = digits[mark];
            digits[mark] = '.';
        }
        double value = std::numeric_limits<double>::quiet_NaN();
        const char* end = digits.c_str() + digits.size();
        const auto [stop, error] = std::from_chars(digits.c_str(), end, value);
        if (!cell.empty() && (stop != end || error != std::errc{} || std::isinf(value))) {
            refuse(fmt::format("{} is \"{:.40}\"; expected a plain number{}", column, cell,
                               may_be_empty ? ", or an empty cell" : ""));
        }
        return value;
    }

    const std::string& file_name_;
    Rows rows_;
    Cells header_;
    std::optional<char> decimal_mark_;
};

} // namespace

std::vector<std::vector<double>> read_time_table(std::string_view text, const std::string& file_name,
                                                 std::span<const std::string> columns) {
    std::vector<Column> all{{{"time"}, true}};
    for (const std::string& column : columns) {
        all.push_back({{column}, true});
    }
    std::vector<std::vector<double>> table;
    TableReader(text, file_name, all.front(), "\"time\", in seconds").read(all, 1, [&](const std::vector<double>& row) {
        table.push_back(row);
    });
    return table;
}

void read_table(std::string_view text, const std::string& file_name, std::span<const Column> columns,
                const TakeRow& take) {
    const std::string key = fmt::format("\"{}\"", columns.front().spellings.front());
    TableReader(text, file_name, columns.front(), key).read(columns, columns.size(), take);
}

} // namespace krene::io
