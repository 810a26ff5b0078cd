#include <krene/app/process.hpp>

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace krene::app {

const std::atomic<bool>& catch_signals() {
    static constinit std::atomic<bool> stop = false;
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int) { stop = true; });
    }
    for (const int number : {SIGPIPE, SIGXFSZ}) {
        std::signal(number, SIG_IGN);
    }
    return stop;
}

void restart_with_brief_spinning(char** argv) {
    // GCC's threads spin for milliseconds at each barrier. When the thread that they wait for has lost its core,
    // to a second run or to the frame writer, every kernel then takes a whole time slice. The library reads its
    // settings as it loads, before main.
    if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) {
        return;
    }
    setenv("GOMP_SPINCOUNT", "1000", 1);
    std::error_code ignored; // A failure here leaves this process running, which is correct too.
    execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv);
}

} // namespace krene::app
