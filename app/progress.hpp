#pragma once

#include <cstdint>
#include <iosfwd>

namespace krene::app {

/// Shows how far a run is, with its rate and the time left.
class Progress {
public:
    enum class Style : std::uint8_t {
        bar,  ///< Redrawn in place, for a terminal.
        lines ///< One for each tenth of the run and at least two a minute, for a log.
    };

    struct State {
        double fraction = 0; ///< Of the simulated time.
        double time = 0;
        std::int64_t steps = 0;
        double particle_steps = 0;
        double elapsed = 0; ///< Seconds on the wall clock.
    };

    Progress(std::ostream& out, Style style) : out_(out), style_(style) {}

    /// Cheap enough for every step.
    void update(const State& state);

    /// Ends the bar's line.
    void finish();

private:
    std::ostream& out_;
    Style style_;
    State shown_;
};

} // namespace krene::app
