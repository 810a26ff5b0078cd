#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>

namespace krene::io {

/// Throws the RunError for a file that could not be written.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::string_view cause);

/// Adds all of `text` to a file, creating it if need be, or throws RunError and adds none.
void append(const std::filesystem::path& path, std::string_view text);

/// Overwrites part of a file with one system call.
void write_at(const std::filesystem::path& path, std::size_t offset, std::string_view text);

/// Returns once a file is on the disk, where it outlasts the machine.
void sync(const std::filesystem::path& path);

/// Where the next version of `path` is written. It is hidden, and only a killed process leaves it behind.
std::filesystem::path draft_of(const std::filesystem::path& path);

/// Has `write` fill a draft and then renames it, so that `path` is whole at every moment.
void replace(const std::filesystem::path& path, const std::function<void(const std::filesystem::path& draft)>& write);
void replace(const std::filesystem::path& path, std::string_view text);

/// Holds `text` in the system's folder for temporary files, for as long as it lives.
class TemporaryFile {
public:
    explicit TemporaryFile(std::string_view text);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace krene::io
