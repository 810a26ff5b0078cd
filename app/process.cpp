#include <krene/app/process.hpp>

#include <dlfcn.h>
#include <sched.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <tuple>

namespace krene::app {

namespace {

constinit std::atomic<bool> stop = false;

void ask_to_stop(int /*signal*/) {
    stop = true;
}

/// Asked to bind its threads, OpenMP pins the first to one core as it loads, and any program that this one starts
/// would inherit that. Only an entry of .preinit_array runs before it.
constinit cpu_set_t given_cores{};

void note_cores(int /*argc*/, char** /*argv*/, char** /*environment*/) {
    sched_getaffinity(0, sizeof given_cores, &given_cores);
}

[[gnu::used, gnu::section(".preinit_array")]] constinit auto* before_libraries = &note_cores;

} // namespace

const std::atomic<bool>& catch_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
        std::signal(number, ask_to_stop);
    }
    for (const int number : {SIGPIPE, SIGXFSZ}) {
        std::signal(number, SIG_IGN);
    }
    return stop;
}

void stop_within(double wall_time) {
    const double delay = wall_time - std::min(wall_time / 10, 600.0);
    const auto seconds = static_cast<time_t>(delay);
    const itimerval timer{{}, {seconds, std::max<suseconds_t>(std::lround(999'999 * std::fmod(delay, 1)), 1)}};
    std::signal(SIGALRM, ask_to_stop);
    setitimer(ITIMER_REAL, &timer, nullptr);
}

void discard_standard_output() {
    std::ignore = std::freopen("/dev/null", "w", stdout);
}

void unpin_thread() {
    sched_setaffinity(0, sizeof given_cores, &given_cores);
}

void keep_libraries_on_one_thread() {
    setenv("VTK_SMP_BACKEND_IN_USE", "Sequential", 0);

    // A threaded OpenBLAS, such as conda's, would make a soft body's bits depend on the cores and the ranks.
    void* const set_threads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    if (set_threads != nullptr && std::getenv("OPENBLAS_NUM_THREADS") == nullptr) {
        reinterpret_cast<void (*)(int)>(set_threads)(1);
    }
}

std::filesystem::path program_path() {
    const std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe");
    return own.parent_path().filename() == "libexec" ? own.parent_path().parent_path() / "bin/krene" : own;
}

void restart_with_brief_spinning(char** argv) {
    // GCC's threads spin for milliseconds at each barrier. When the thread that they wait for has lost its core,
    // to a second run or to the frame writer, every kernel then takes a whole time slice. The library reads its
    // settings as it loads, before main.
    if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) {
        return;
    }
    setenv("GOMP_SPINCOUNT", "1000", 1);
    unpin_thread();
    std::error_code ignored; // A failure here leaves this process running, which is correct too.
    execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv);
}

} // namespace krene::app
