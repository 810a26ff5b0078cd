#pragma once

#include <krene/app/restarter.hpp>
#include <krene/app/summary.hpp>

namespace krene::app {

/// How every long command begins and ends: with a scene that is accepted, and that fits the restart if it resumes.
class Task {
public:
    /// `work` is what the command does, such as "run" or "training". A particle model is split among `sharers`.
    Task(const Options& options, std::string work, Ranks sharers = {});

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] Simulation& simulation() { return simulation_; }

    /// The folder that was asked for or a new one, for the command's own `files` and the common ones. `ranks` all call
    /// it.
    io::OutputFolder& open_folder(const std::vector<std::string>& files, Ranks ranks);

    /// Once the folder is open.
    [[nodiscard]] Restarter& restarter() { return restarter_.value(); }

    /// Throws unless the work is complete.
    void conclude(const Report& report) const;

private:
    const Options& options_;
    std::string work_;
    std::optional<Identity> saved_;
    Document document_;
    Simulation simulation_;
    std::optional<io::OutputFolder> folder_;
    std::optional<Restarter> restarter_;
};

} // namespace krene::app
