#pragma once

#include <krene/core/distributed/funnel.hpp>
#include <krene/core/frame.hpp>
#include <krene/core/io/collection.hpp>
#include <krene/core/io/output_folder.hpp>
#include <krene/core/io/vtu.hpp>

#include <future>
#include <string>
#include <vector>

namespace krene::io {

/// NAME.pvd and its frames, NAME/000000.vtu onward, written on a background thread while the caller computes.
///
/// There is one Frame, to spare memory, so the caller waits only if it wants the next before the last is written.
/// A failure to write is thrown, as RunError, by the next `vacant_frame` or `finish`. Nothing waits for the disk, so
/// a frame outlasts the process, but the latest may not outlast the machine.
///
/// Several ranks write at once instead. Each encodes its own piece, and its writer appends one piece at a time, so no
/// rank holds the whole frame. Several writers make NAME/000000-0.vtu onward, and NAME/000000.pvtu to list them.
class FrameSeries {
public:
    /// Continues after the frames at the times `earlier`, and deletes any that follow those.
    FrameSeries(OutputFolder& folder, std::string name, Funnel funnel = Funnel(),
                const std::vector<double>& earlier = {});

    /// The names that a series writes, as OutputFolder wants them.
    static std::vector<std::string> files(const std::string& name);

    /// The frame to fill, once the last one is written.
    Frame& vacant_frame();

    /// Starts to write the frame that was filled.
    void submit();

    /// Waits for the last frame.
    void finish();

    /// Of the frames written. Call it after `vacant_frame` or `finish`.
    [[nodiscard]] const std::vector<double>& times() const { return times_; }

private:
    [[nodiscard]] std::string next_name(std::string_view ending) const;
    void write_together();
    void list(double time, const std::string& file);

    OutputFolder& folder_;
    std::string name_;
    Funnel funnel_;
    std::optional<Collection> collection_; ///< On the first rank.
    VtuWriter writer_;
    Frame frame_;
    std::vector<double> times_;
    std::future<void> writing_; ///< Last, so that destruction waits for the thread before it frees the rest.
};

} // namespace krene::io
