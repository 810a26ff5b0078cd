#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace krene::io {

/// A table of numbers over time, as RFC 4180 has it. Numbers read back exactly, and the file holds whole rows only.
class TimeTable {
public:
    /// Starts the file with the header: "time", then `columns`.
    TimeTable(std::filesystem::path path, std::span<const std::string> columns);

    void add_row(double time, std::span<const double> values);

    /// Writes the rows that are still in memory. Destruction does not, since it could not report a failure.
    void flush();

private:
    std::filesystem::path path_;
    std::string unwritten_;
};

} // namespace krene::io
