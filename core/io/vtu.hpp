#pragma once

#include <krene/core/frame.hpp>

#include <cstdint>
#include <filesystem>
#include <string>

namespace krene::io {

/// Writes frames as unstructured grids, with their own cells or else a vertex per particle. It copies none of a
/// frame's arrays, and keeps the vertices, 5 bytes a particle, for the next frame.
class VtuWriter {
public:
    VtuWriter();
    VtuWriter(const VtuWriter&) = delete;
    VtuWriter& operator=(const VtuWriter&) = delete;
    ~VtuWriter();

    /// Writes the file whole, or throws RunError and leaves it as it was.
    void write(const Frame& frame, const std::filesystem::path& path);

    /// The text of that file.
    std::string to_text(const Frame& frame);

private:
    class Encoder;

    Encoder* encoder_; ///< VTK counts its references.
};

/// A .pvtu file, which makes one frame of several `files` that are like `frame`.
std::string index_of_parts(const Frame& frame, const std::vector<std::string>& files);

/// About the size of the file for a frame whose arrays take `frame_bytes`.
std::int64_t vtu_bytes(std::int64_t particles, std::int64_t frame_bytes);

std::string vtk_version();

} // namespace krene::io
