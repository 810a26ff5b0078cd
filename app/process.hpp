#pragma once

#include <atomic>

namespace krene::app {

/// Has Ctrl-C, SIGTERM and SIGUSR1 set the flag that is returned. A closed pipe or a file-size limit no longer kills
/// the process: the write fails instead.
const std::atomic<bool>& catch_signals();

/// Sets that flag early enough for the program to end within so many seconds.
void stop_within(double wall_time);

/// For every rank but the first.
void discard_standard_output();

/// Makes idle OpenMP threads give up their cores soon, unless the user has chosen how they wait. This starts the
/// program again, so it comes before any output.
void restart_with_brief_spinning(char** argv);

} // namespace krene::app
