#pragma once

// The window is a module of its own, so that no other command loads OpenGL or needs it to be there.

#include <krene/app/view/desk.hpp>

#include <filesystem>
#include <functional>

namespace krene::app {

/// One thread at a time may use it. Its calls throw RunError.
class Screen {
public:
    /// Gives the path for a new "picture" with ".png", or a "film" with ".ogv".
    using NewFile = std::function<std::filesystem::path(const std::string& stem, const std::string& extension)>;

    virtual ~Screen() = default;

    /// Shows the window until it is closed or the desk says to quit.
    virtual void interact(Desk& desk, const NewFile& new_file) = 0;

    /// These draw without showing the window.
    virtual void photograph(const Picture& picture, const std::filesystem::path& path) = 0;
    virtual void film(const std::function<bool(Picture&)>& next, const std::filesystem::path& path) = 0;
};

inline constexpr int film_rate = 30;

} // namespace krene::app

/// The module's one entry. The caller owns the result. Throws InputError if there is no display.
extern "C" krene::app::Screen* krene_open_screen(const char* title);
