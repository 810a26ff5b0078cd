#include <krene/core/io/file.hpp>

#include <krene/core/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace krene::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".krene-draft-";

/// Closes the file every time, because a network file system may report a full disk only then.
std::error_code try_to_write(const fs::path& path, std::size_t offset, std::string_view text) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    int error = file < 0 ? errno : 0;
    for (std::size_t done = 0; error == 0 && done < text.size();) {
        const ssize_t written = pwrite(file, &text[done], text.size() - done, static_cast<off_t>(offset + done));
        if (written < 0) {
            error = errno;
        } else {
            done += written;
        }
    }
    if (file >= 0 && close(file) != 0 && error == 0) {
        error = errno;
    }
    return {error, std::generic_category()};
}

} // namespace

void fail_to_write(const fs::path& path, std::string_view cause) {
    const std::string name = path.filename();
    const fs::path meant =
        name.starts_with(draft_prefix) ? path.parent_path() / name.substr(draft_prefix.size()) : path;
    throw RunError("cannot write " + meant.string() + ": " + std::string(cause));
}

void append(const fs::path& path, std::string_view text) {
    std::error_code ignored;
    const std::size_t size = fs::is_regular_file(path, ignored) ? fs::file_size(path) : 0;
    if (const auto error = try_to_write(path, size, text)) {
        fs::resize_file(path, size, ignored);
        fail_to_write(path, error.message());
    }
}

void write_at(const fs::path& path, std::size_t offset, std::string_view text) {
    if (const auto error = try_to_write(path, offset, text)) {
        fail_to_write(path, error.message());
    }
}

void sync(const fs::path& path) {
    const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const int error = file < 0 || fsync(file) != 0 ? errno : 0;
    close(file);
    if (error != 0) {
        fail_to_write(path, std::generic_category().message(error));
    }
}

fs::path draft_of(const fs::path& path) {
    return path.parent_path() / (std::string(draft_prefix) + path.filename().string());
}

void replace(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    const fs::path draft = draft_of(path);
    std::error_code error;
    try {
        fs::remove(draft, error);
        write(draft);
        fs::rename(draft, path, error);
        if (error) {
            fail_to_write(path, error.message());
        }
    } catch (...) {
        fs::remove(draft, error);
        throw;
    }
}

void replace(const fs::path& path, std::string_view text) {
    replace(path, [&](const fs::path& draft) {
        if (const auto error = try_to_write(draft, 0, text)) {
            fail_to_write(path, error.message());
        }
    });
}

TemporaryFile::TemporaryFile(std::string_view text) {
    std::string name = fs::temp_directory_path() / "krene-XXXXXX";
    const int file = mkstemp(name.data());
    if (file < 0) {
        fail_to_write(name, std::generic_category().message(errno));
    }
    close(file);
    path_ = name;
    if (const auto error = try_to_write(path_, 0, text)) {
        unlink(path_.c_str());
        fail_to_write(path_, error.message());
    }
}

TemporaryFile::~TemporaryFile() {
    unlink(path_.c_str());
}

} // namespace krene::io
