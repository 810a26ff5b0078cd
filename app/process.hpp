#pragma once

#include <atomic>
#include <filesystem>

namespace krene::app {

/// Has Ctrl-C, SIGTERM and SIGUSR1 set the flag that is returned. A closed pipe or a file-size limit no longer kills
/// the process: the write fails instead.
const std::atomic<bool>& catch_signals();

/// Sets that flag early enough for the program to end within so many seconds.
void stop_within(double wall_time);

/// For every rank but the first.
void discard_standard_output();

/// Gives this thread all the cores that the process started with, before it starts another program.
void unpin_thread();

/// VTK and OpenBLAS, whose own threads would spin on the cores that the solver has.
void keep_libraries_on_one_thread();

/// What starts Krene on any node: this program, or in the Debian package the one that chose it.
std::filesystem::path program_path();

/// Makes idle OpenMP threads give up their cores soon, unless the user has chosen how they wait. This starts the
/// program again, so it comes before any output.
void restart_with_brief_spinning(char** argv);

} // namespace krene::app
