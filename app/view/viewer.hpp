#pragma once

#include <krene/app/commands.hpp>
#include <krene/app/view/desk.hpp>

namespace krene::app {

/// Plays a scene in a window, until that is closed, the desk says to quit or a signal comes. Throws InputError for a
/// bad scene, and if there is no display.
void view(const Options& options, Desk& desk);

} // namespace krene::app
