#include <krene/app/progress.hpp>

#include <krene/app/units.hpp>

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace krene::app {

void Progress::update(const State& state) {
    if (is_due(state.fraction, state.elapsed)) {
        show(fmt::format("t = {:.4g} s  {}", state.time,
                         with_prefix(state.particle_steps / state.elapsed, " particle-steps/s")),
             state.elapsed * (1 - state.fraction) / (state.fraction - state.resumed_at),
             fmt::format("  step {}", state.steps));
    }
}

void Progress::update(const Training& state) {
    if (is_due(static_cast<double>(state.updates_done) / state.updates, state.elapsed)) {
        const double seconds = state.elapsed / (state.updates_done - state.resumed_at);
        show(fmt::format("update {}  loss {:.4g}  {:.2g} s each", state.updates_done, state.loss, seconds),
             seconds * (state.updates - state.updates_done));
    }
}

void Progress::update(const Evolution& state) {
    if (is_due(static_cast<double>(state.generation) / state.generations, state.elapsed)) {
        show(fmt::format("generation {}  {}  {:.2g} s each", state.generation, state.status, state.seconds_each),
             state.seconds_each * (state.generations - state.generation));
    }
}

bool Progress::is_due(double fraction, double elapsed) {
    const double patience = style_ == Style::bar ? 0.1 : 30;
    const bool in_new_tenth = std::floor(10 * fraction) > std::floor(10 * shown_fraction_);
    if (!in_new_tenth && elapsed < shown_at_ + patience) {
        return false;
    }
    shown_fraction_ = fraction;
    shown_at_ = elapsed;
    return true;
}

void Progress::show(const std::string& status, double seconds_left, const std::string& for_logs) {
    const std::string line =
        fmt::format("{:3}%  {}  {} left", static_cast<int>(100 * shown_fraction_), status, clock_time(seconds_left));
    if (style_ == Style::bar) {
        // Cut to 79 columns, since a line that wraps cannot be redrawn.
        constexpr int width = 16;
        const std::string filled(static_cast<std::size_t>(width * shown_fraction_), '#');
        out_ << fmt::format("\r[{:-<{}}] {:.60}\x1b[K", filled, width, line);
    } else {
        out_ << line << for_logs << '\n';
    }
    out_.flush();
}

void Progress::finish() {
    if (style_ == Style::bar && shown_fraction_ > 0) {
        out_ << '\n' << std::flush;
    }
}

} // namespace krene::app
