#include <krene/core/io/csv.hpp>

#include <krene/core/io/file.hpp>

#include <fmt/format.h>

#include <iomanip>
#include <iterator>
#include <sstream>
#include <utility>

namespace krene::io {

TimeTable::TimeTable(std::filesystem::path path, std::span<const std::string> columns) : path_(std::move(path)) {
    std::ostringstream header;
    header << "time";
    for (const std::string& name : columns) {
        if (name.find_first_of(",\"\r\n") == std::string::npos) {
            header << ',' << name;
        } else {
            header << ',' << std::quoted(name, '"', '"');
        }
    }
    header << '\n';
    replace(path_, header.str());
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
