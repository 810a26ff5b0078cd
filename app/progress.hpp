#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace krene::app {

/// Shows how far a run, a training or a search is, with its rate and the time left.
class Progress {
public:
    enum class Style : std::uint8_t {
        bar,  ///< Redrawn in place, for a terminal.
        lines ///< One for each tenth of the run and at least two a minute, for a log.
    };

    struct State {
        double fraction = 0;   ///< Of the simulated time.
        double resumed_at = 0; ///< The same.
        double time = 0;
        std::int64_t steps = 0;
        double particle_steps = 0;
        double elapsed = 0; ///< Seconds on the wall clock.
    };

    struct Training {
        int updates_done = 0;
        int resumed_at = 0;
        int updates = 0;
        double loss = 0;
        double elapsed = 0;
    };

    struct Evolution {
        int generation = 0;
        int generations = 0;
        double seconds_each = 0;
        std::string status;
        double elapsed = 0;
    };

    Progress(std::ostream& out, Style style) : out_(out), style_(style) {}

    /// Cheap enough for every step.
    void update(const State& state);
    void update(const Training& state);
    void update(const Evolution& state);

    /// Ends the bar's line.
    void finish();

private:
    bool is_due(double fraction, double elapsed);
    void show(const std::string& status, double seconds_left, const std::string& for_logs = "");

    std::ostream& out_;
    Style style_;
    double shown_fraction_ = 0;
    double shown_at_ = 0;
};

} // namespace krene::app
