#pragma once

#include <krene/core/frame.hpp>
#include <krene/core/io/collection.hpp>
#include <krene/core/io/output_folder.hpp>
#include <krene/core/io/vtu.hpp>

#include <cstdint>
#include <future>
#include <string>
#include <vector>

namespace krene::io {

/// NAME.pvd and its frames, NAME/000000.vtu onward, written on a background thread while the caller computes.
///
/// There is one Frame, to spare memory, so the caller waits only if it wants the next before the last is written.
/// A failure to write is thrown, as RunError, by the next `vacant_frame` or `finish`.
class FrameSeries {
public:
    FrameSeries(OutputFolder& folder, std::string name);

    /// The names that a series writes, as OutputFolder wants them.
    static std::vector<std::string> files(const std::string& name);

    /// The frame to fill, once the last one is on disk.
    Frame& vacant_frame();

    /// Starts to write the frame that was filled.
    void submit();

    /// Waits for the last frame.
    void finish();

    /// The frames on disk. Call it after `vacant_frame` or `finish`.
    [[nodiscard]] std::int64_t frames() const { return frames_; }

private:
    OutputFolder& folder_;
    std::string name_;
    Collection collection_;
    VtuWriter writer_;
    Frame frame_;
    std::int64_t frames_ = 0;
    std::future<void> writing_; ///< Last, so that destruction waits for the thread before it frees the rest.
};

} // namespace krene::io
