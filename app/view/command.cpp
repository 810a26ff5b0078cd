#include <krene/app/view/viewer.hpp>

#include <krene/app/process.hpp>
#include <krene/app/view/director.hpp>
#include <krene/app/view/screen.hpp>
#include <krene/core/io/file.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <cctype>
#include <future>
#include <iostream>

namespace krene::app {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Screen> open_screen(const Options& options) {
    const fs::path module = fs::read_symlink("/proc/self/exe").parent_path() / KRENE_WINDOW_MODULE;
    void* const library = dlopen(module.c_str(), RTLD_NOW);
    if (library == nullptr) {
        throw InputError(fmt::format("{}. Use krene run, and open its view.py in ParaView",
                                     fs::exists(module) ? dlerror() : "this Krene was built without its viewer"));
    }
    const auto open = reinterpret_cast<decltype(&krene_open_screen)>(dlsym(library, "krene_open_screen"));
    return std::unique_ptr<Screen>(open(("Krene: " + options.scene.filename().string()).c_str()));
}

/// Throws InputError unless the file may be written, as a film or a picture.
bool is_film(const Options& options) {
    const fs::path& path = options.record;
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const auto require = [&](bool holds, const char* cause) {
        if (!holds) {
            throw InputError(fmt::format("--record {}: {}", path.string(), cause));
        }
    };
    require(extension == ".png" || extension == ".ogv", "expected .png for a picture or .ogv for a film");
    require(fs::is_directory(fs::absolute(path).parent_path()), "its folder does not exist");
    require(options.overwrite || !fs::exists(path), "it exists; pass --overwrite to replace it");
    return extension == ".ogv";
}

void record(const Options& options) {
    const bool films = is_film(options);
    Director director(options);
    const std::unique_ptr<Screen> screen = open_screen(options);
    director.raise_curtain();
    const Schedule& own = director.simulation().schedule;
    const Schedule schedule = own.frames() > 1 ? own : Schedule(2, 1.0 / film_rate); // Two swings of a mode.
    io::replace(options.record, [&](const fs::path& draft) {
        std::int64_t frame = 0;
        const auto next = [&](Picture& picture) {
            if (frame < schedule.frames()) {
                director.play_until(schedule.time(frame), picture);
            }
            return frame++ < schedule.frames();
        };
        if (films) {
            return screen->film(next, draft);
        }
        Picture picture;
        director.play_until(schedule.end(), picture);
        screen->photograph(picture, draft);
    });
    std::cout << "Recorded " << options.record.string() << '\n';
}

} // namespace

void view(const Options& options, Desk& desk) {
    Director director(options);
    const std::unique_ptr<Screen> screen = open_screen(options);
    const auto quit = [&] { desk.wish([](Wishes& wishes) { wishes.quit = true; }); };
    std::future<void> window = std::async(std::launch::async, [&] {
        screen->interact(
            desk, [&](const auto& stem, const auto& extension) { return director.album().new_file(stem, extension); });
    });
    try {
        director.raise_curtain();
    } catch (...) {
        quit();
        throw;
    }
    const std::atomic<bool>& stop = catch_signals();
    for (bool goes_on = true; goes_on;) {
        const auto next = std::chrono::steady_clock::now() + std::chrono::duration<double>(Director::frame_seconds);
        goes_on = director.play_frame(desk) && !stop && window.wait_until(next) == std::future_status::timeout;
    }
    quit();
    window.get();
}

void view_command(const Options& options) {
    if (options.ranks.are_several()) {
        throw InputError("krene view runs on one rank. On several, use krene run, and open its view.py in ParaView");
    }
    Desk desk;
    options.record.empty() ? view(options, desk) : record(options);
}

} // namespace krene::app
