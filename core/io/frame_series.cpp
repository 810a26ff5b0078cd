#include <krene/core/io/frame_series.hpp>

#include <fmt/core.h>

#include <utility>

namespace krene::io {

FrameSeries::FrameSeries(OutputFolder& folder, std::string name)
    : folder_(folder), name_(std::move(name)), collection_(folder.claim(name_ + ".pvd")) {}

std::vector<std::string> FrameSeries::files(const std::string& name) {
    return {name + ".pvd", name + "/[0-9][0-9][0-9][0-9][0-9][0-9].vtu"};
}

Frame& FrameSeries::vacant_frame() {
    if (writing_.valid()) {
        writing_.get();
    }
    return frame_;
}

void FrameSeries::submit() {
    writing_ = std::async(std::launch::async, [this] {
        const std::string file = fmt::format("{}/{:06}.vtu", name_, frames_);
        writer_.write(frame_, folder_.claim(file));
        collection_.add(frame_.time, file);
        ++frames_;
    });
}

void FrameSeries::finish() {
    vacant_frame();
    collection_.shrink_to_fit();
}

} // namespace krene::io
