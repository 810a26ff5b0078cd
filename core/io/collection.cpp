#include <krene/core/io/collection.hpp>

#include <krene/core/io/file.hpp>

#include <fmt/format.h>

#include <utility>

namespace krene::io {

Collection::Collection(std::filesystem::path path) : path_(std::move(path)) {
    rewrite("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>", 0);
}

void Collection::add(double time, std::string_view file) {
    const std::string entry = fmt::format("\n    <DataSet timestep=\"{}\" file=\"{}\"/>", time, file);

    // A kill can cut a write short between two pages, but not within one.
    constexpr std::size_t page = 4096;
    if (const std::size_t room = page - (blank_begin_ % page); entry.size() > room) {
        blank_begin_ += room;
    }

    if (blank_begin_ + entry.size() > blank_end_) {
        rewrite(text_ + entry, text_.size());
    } else {
        write_at(path_, blank_begin_, entry);
        blank_begin_ += entry.size();
        text_ += entry;
    }
}

void Collection::rewrite(std::string text, std::size_t blank_bytes) {
    replace(path_, text + std::string(blank_bytes, ' ') + "\n  </Collection>\n</VTKFile>\n");
    text_ = std::move(text);
    blank_begin_ = text_.size();
    blank_end_ = blank_begin_ + blank_bytes;
}

} // namespace krene::io
