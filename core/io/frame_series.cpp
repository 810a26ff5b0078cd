#include <krene/core/io/frame_series.hpp>

#include <krene/core/io/file.hpp>

#include <fmt/format.h>

#include <utility>

namespace krene::io {

FrameSeries::FrameSeries(OutputFolder& folder, std::string name, Funnel funnel, const std::vector<double>& earlier)
    : folder_(folder), name_(std::move(name)), funnel_(funnel) {
    if (funnel_.ranks().is_first()) {
        collection_.emplace(folder.claim(name_ + ".pvd"));
    }
    for (const double time : earlier) {
        const bool is_in_parts = collection_ && std::filesystem::exists(folder.path() / next_name(".pvtu"));
        list(time, next_name(is_in_parts ? ".pvtu" : ".vtu"));
    }
    folder.prune(files(name_).back(), [&](int number) { return number < std::ssize(earlier); });
}

std::vector<std::string> FrameSeries::files(const std::string& name) {
    return {name + ".pvd", name + "/[0-9][0-9][0-9][0-9][0-9][0-9][-.]*vtu"};
}

std::string FrameSeries::next_name(std::string_view ending) const {
    return fmt::format("{}/{:06}{}", name_, times_.size(), ending);
}

void FrameSeries::list(double time, const std::string& file) {
    if (collection_) {
        collection_->add(time, file);
    }
    times_.push_back(time);
}

Frame& FrameSeries::vacant_frame() {
    if (writing_.valid()) {
        writing_.get();
    }
    return frame_;
}

void FrameSeries::submit() {
    if (funnel_.ranks().are_several()) {
        return write_together();
    }
    // A thread beside the solver's stalls them at every barrier, which costs more than a small frame does.
    const bool is_small = std::visit([](const auto& values) { return values.size() < 3 * 4096; }, frame_.points.values);
    writing_ = std::async(is_small ? std::launch::deferred : std::launch::async, [this, is_small] {
        const std::filesystem::path path = folder_.claim(next_name(".vtu"));
        is_small ? replace(path, writer_.to_text(frame_)) : writer_.write(frame_, path);
        list(frame_.time, next_name(".vtu"));
    });
    if (is_small) {
        writing_.wait();
    }
}

void FrameSeries::write_together() {
    const Ranks& ranks = funnel_.ranks();
    std::vector<std::string> parts(funnel_.writers());
    for (int group = 0; group < funnel_.writers(); ++group) {
        parts[group] =
            folder_.claim(next_name(funnel_.writers() > 1 ? fmt::format("-{}.vtu", group) : ".vtu")).filename();
    }
    const std::string own = writer_.to_text(frame_);
    const std::string_view text = own;
    const std::size_t begin = text.find("    <Piece");
    const std::size_t end = text.rfind("  </UnstructuredGrid>");
    ranks.wait();
    if (funnel_.is_writer()) {
        replace(folder_.path() / name_ / parts[funnel_.group()], [&](const std::filesystem::path& draft) {
            append(draft, text.substr(0, end));
            funnel_.for_each_follower([&](int rank) { append(draft, ranks.receive(rank)); });
            append(draft, text.substr(end));
        });
    } else {
        ranks.send(funnel_.writer(), text.substr(begin, end - begin));
    }
    ranks.wait();
    if (parts.size() > 1) {
        folder_.write(next_name(".pvtu"), index_of_parts(frame_, parts));
    }
    list(frame_.time, next_name(parts.size() > 1 ? ".pvtu" : ".vtu"));
}

void FrameSeries::finish() {
    vacant_frame();
    if (collection_) {
        collection_->shrink_to_fit();
    }
}

} // namespace krene::io
