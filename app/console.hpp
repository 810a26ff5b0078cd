#pragma once

// What commands have in common: how they open a scene, and how they print.

#include <krene/app/commands.hpp>
#include <krene/app/progress.hpp>
#include <krene/app/scene/document.hpp>
#include <krene/app/simulation.hpp>
#include <krene/app/summary.hpp>
#include <krene/core/io/output_folder.hpp>

#include <string>

namespace krene::app {

void print_row(std::string label, std::string value);
void print_bytes(const std::string& label, double bytes);
void print_platform();

/// On standard error, once for all the ranks.
void warn(const std::string& message);

void print_phases(const Report& report);

/// Throws RunError if standard output cannot be written.
void flush_report();

Document open_scene(const Options& options);

/// That of --out, or else a new one, named after the scene. Only a comparison of studies has none.
std::filesystem::path chosen_folder(const Options& options);

/// Throws the InputError for results that could be resumed.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& folder);

/// Throws Interrupted, with how to go on, or RunError.
void throw_unless_complete(const Report& report, const std::filesystem::path& folder);

/// Accepts the scene, and prints its title and counts.
Simulation introduce(const Document& document, const Options& options, Ranks sharers);

/// Prints where the work runs and where it goes. Returns the kind of progress that suits standard output.
Progress announce_work(const io::OutputFolder& folder);

} // namespace krene::app
