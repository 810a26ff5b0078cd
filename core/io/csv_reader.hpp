#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace krene::io {

/// The rows of a table over time: the time, and then one value for each of `columns`, or NaN for an empty cell.
///
/// The header is the first line with a cell "time". It sets the separator: a comma, or a semicolon or a tab, which
/// allow decimal commas. Blank rows, rows that start with '#', and other columns are passed over. Throws InputError
/// with `file_name`, the line and the cause.
std::vector<std::vector<double>> read_time_table(std::string_view text, const std::string& file_name,
                                                 std::span<const std::string> columns);

struct Column {
    std::vector<std::string> spellings; ///< In order of preference.
    bool is_needed = false;
};

using TakeRow = std::function<void(const std::vector<double>&)>;

/// The same, a row at a time, for a table with a number in every cell of `columns`, of which the first marks the
/// header. A column that is neither needed nor there reads as zero.
void read_table(std::string_view text, const std::string& file_name, std::span<const Column> columns,
                const TakeRow& take);

} // namespace krene::io
