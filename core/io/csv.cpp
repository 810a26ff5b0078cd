#include <krene/core/io/csv.hpp>

#include <krene/core/io/file.hpp>

#include <fmt/format.h>

#include <iomanip>
#include <iterator>
#include <sstream>
#include <utility>

namespace krene::io {

std::string csv_cell(std::string_view text) {
    if (text.find_first_of(",\"\r\n") == std::string::npos) {
        return std::string(text);
    }
    std::ostringstream cell;
    cell << std::quoted(text, '"', '"');
    return cell.str();
}

TimeTable::TimeTable(std::filesystem::path path, std::span<const std::string> columns) : path_(std::move(path)) {
    std::string header = "time";
    for (const std::string& name : columns) {
        header += ',' + csv_cell(name);
    }
    replace(path_, header + '\n');
}

TimeTable::TimeTable(std::filesystem::path path, std::size_t bytes) : path_(std::move(path)) {
    std::filesystem::resize_file(path_, bytes);
}

std::size_t TimeTable::secure() {
    flush();
    sync(path_);
    return std::filesystem::file_size(path_);
}

void TimeTable::add_row(double time, std::span<const double> values) {
    fmt::format_to(std::back_inserter(unwritten_), "{}", time);
    for (const double value : values) {
        fmt::format_to(std::back_inserter(unwritten_), ",{}", value);
    }
    unwritten_ += '\n';

    constexpr std::size_t buffer_bytes = 1 << 16;
    if (unwritten_.size() >= buffer_bytes) {
        flush();
    }
}

void TimeTable::flush() {
    append(path_, unwritten_);
    unwritten_.clear();
}

} // namespace krene::io
