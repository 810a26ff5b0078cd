#pragma once

#include <krene/core/frame.hpp>

#include <sys/resource.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace krene::test {

namespace fs = std::filesystem;

/// An empty folder that is deleted with this object.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_;
};

/// While it lives, a write that would take any file past `bytes` fails part of the way, as on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(std::size_t bytes);
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit();

private:
    rlimit before_{};
};

std::string read_text(const fs::path& path);
void write_text(const fs::path& path, const std::string& text);

/// Every file under `folder`, by its relative path.
std::map<std::string, std::string> contents_of(const fs::path& folder);

/// The rows of a table of numbers, after its header.
std::vector<std::vector<double>> read_rows(const fs::path& csv);

struct ListedFile {
    double time = 0;
    std::string file;
};

// These read with VTK, and throw if a file is not valid or a lone particle lacks its vertex cell.
std::vector<ListedFile> read_collection(const fs::path& pvd);
Frame read_vtu(const fs::path& path);
std::vector<Frame> read_series(const fs::path& pvd);

/// What `work` throws as an Error, or "nothing thrown".
template <class Error, class Work>
std::string message_of(const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing thrown";
}

} // namespace krene::test
