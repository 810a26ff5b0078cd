#pragma once

#include <krene/core/dataset.hpp>

#include <filesystem>
#include <string_view>

namespace krene::io {

/// The bytes of an HDF5 file with these in its root group. Arrays have checksums.
std::string to_hdf5(const Datasets& datasets);

/// Throws InputError with the cause.
Datasets from_hdf5(std::string_view bytes);

/// A file on disk, a group at a time. Its structure has checksums too.
class Hdf5File {
public:
    enum class Mode : std::uint8_t { read, create };

    /// Reading throws InputError with the cause, and writing RunError.
    Hdf5File(std::filesystem::path path, Mode mode);
    Hdf5File(const Hdf5File&) = delete;
    Hdf5File& operator=(const Hdf5File&) = delete;
    ~Hdf5File();

    [[nodiscard]] Datasets read(const std::string& group) const;
    void write(const std::string& group, const Datasets& datasets);

    /// Returns once all that was written is on the disk.
    void close();

private:
    std::filesystem::path path_;
    std::int64_t id_ = -1;
};

} // namespace krene::io
