#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace krene::io {

/// `text` as one cell, in quotes if it needs them.
std::string csv_cell(std::string_view text);

/// A table of numbers over time, as RFC 4180 has it. Numbers read back exactly, and the file holds whole rows only.
class TimeTable {
public:
    /// Starts the file with the header: "time", then `columns`.
    TimeTable(std::filesystem::path path, std::span<const std::string> columns);

    /// Continues a file from its first `bytes`, and drops the rest.
    TimeTable(std::filesystem::path path, std::size_t bytes);

    void add_row(double time, std::span<const double> values);

    /// Writes the rows that are still in memory. Destruction does not, since it could not report a failure.
    void flush();

    /// Also waits for the disk, and returns the size of the file.
    std::size_t secure();

private:
    std::filesystem::path path_;
    std::string unwritten_;
};

} // namespace krene::io
