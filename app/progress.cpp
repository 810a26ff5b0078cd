#include <krene/app/progress.hpp>

#include <krene/app/units.hpp>

#include <fmt/core.h>

#include <cmath>
#include <ostream>

namespace krene::app {

void Progress::update(const State& state) {
    const double patience = style_ == Style::bar ? 0.1 : 30;
    const bool in_new_tenth = std::floor(10 * state.fraction) > std::floor(10 * shown_.fraction);
    if (!in_new_tenth && state.elapsed < shown_.elapsed + patience) {
        return;
    }
    shown_ = state;

    const std::string status =
        fmt::format("{:3}%  t = {:.4g} s  {}  {} left", static_cast<int>(100 * state.fraction), state.time,
                    with_prefix(state.particle_steps / state.elapsed, " particle-steps/s"),
                    clock_time(state.elapsed * (1 - state.fraction) / state.fraction));
    if (style_ == Style::bar) {
        // Cut to 79 columns, since a line that wraps cannot be redrawn.
        constexpr int width = 16;
        const std::string filled(static_cast<std::size_t>(width * state.fraction), '#');
        out_ << fmt::format("\r[{:-<{}}] {:.60}\x1b[K", filled, width, status);
    } else {
        out_ << fmt::format("{}  step {}\n", status, state.steps);
    }
    out_.flush();
}

void Progress::finish() {
    if (style_ == Style::bar && shown_.steps > 0) {
        out_ << '\n' << std::flush;
    }
}

} // namespace krene::app
