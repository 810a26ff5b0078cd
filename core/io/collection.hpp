#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace krene::io {

/// A .pvd file: the list of times and files that ParaView opens as one series.
///
/// The file is valid whenever the process dies, and n entries cost O(n). It holds blank space before its closing
/// tags, which entries overwrite, and it is replaced by one of twice the size when that runs out.
class Collection {
public:
    explicit Collection(std::filesystem::path path);

    /// `file` is relative to the collection, and free of XML's special characters.
    void add(double time, std::string_view file);

    /// Drops the blank space.
    void shrink_to_fit() { rewrite(text_, 0); }

private:
    void rewrite(std::string text, std::size_t blank_bytes);

    std::filesystem::path path_;
    std::string text_; ///< Up to the last entry.
    std::size_t blank_begin_ = 0;
    std::size_t blank_end_ = 0;
};

} // namespace krene::io
