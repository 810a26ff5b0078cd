#pragma once

#include <krene/app/commands.hpp>
#include <krene/app/identity.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/core/io/restarts.hpp>

namespace krene::app {

/// Saves and loads a command's restarts, and knows when the next is due.
class Restarter {
public:
    using Keep = io::Restarts::Keep;

    Restarter(const std::string& work, const Simulation& simulation, const Options& options, io::OutputFolder& folder);

    /// Whether there is a restart to go on from.
    [[nodiscard]] bool resumes() const { return resumes_; }

    /// Warns of each later restart that it had to pass over.
    void load(const Keep& keep);
    void save(const Keep& keep);

    /// Any restart leads to the same bits, so they need only be frequent enough to make a kill cheap.
    [[nodiscard]] bool is_due() const { return since_saving_.seconds() > interval_.value_or(patience_); }

    [[nodiscard]] const Funnel& funnel() const { return funnel_; }
    [[nodiscard]] const PhaseTime& time_taken() const { return saving_; }

private:
    Identity identity_;
    Funnel funnel_;
    io::Restarts restarts_;
    bool resumes_;
    std::optional<double> interval_;
    double patience_ = least_patience;
    Stopwatch since_saving_;
    PhaseTime saving_{.name = "restart"};

    static constexpr double least_patience = 5;
};

} // namespace krene::app
