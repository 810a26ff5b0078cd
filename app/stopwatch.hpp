#pragma once

#include <krene/core/model.hpp>

#include <chrono>

namespace krene::app {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

template <class Work>
void timed(PhaseTime& phase, const Work& work) {
    const Stopwatch watch;
    work();
    phase.seconds += watch.seconds();
}

} // namespace krene::app
