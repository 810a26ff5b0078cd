#include <krene/core/runtime.hpp>

#include <krene/core/error.hpp>

#include <Kokkos_Core.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <vector>

namespace krene {
namespace {

/// A flag that Kokkos 3.7 renamed.
struct RenamedFlag {
    std::string_view before;
    std::string_view after;

    [[nodiscard]] bool matches(std::string_view name) const { return name == before || name == after; }
    [[nodiscard]] std::string current() const { return std::string(KOKKOS_VERSION < 30700 ? before : after); }
};

constexpr RenamedFlag threads_flag{"--kokkos-threads", "--kokkos-num-threads"};
constexpr RenamedFlag tools_flag{"--kokkos-tools-library", "--kokkos-tools-libs"};

std::string in_current_spelling(const std::string& flag) {
    const std::string name = flag.substr(0, flag.find('='));
    const std::string value = flag.substr(std::min(name.size() + 1, flag.size()));
    if (threads_flag.matches(name)) {
        // Kokkos aborts on a bad count.
        int count = 0;
        const char* end = value.c_str() + value.size();
        if (std::from_chars(value.c_str(), end, count).ptr != end || count < 1) {
            throw InputError(flag + ": expected a positive number of threads, as in " + name + "=4");
        }
        return threads_flag.current() + "=" + value;
    }
    return tools_flag.matches(name) ? tools_flag.current() + "=" + value : flag;
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

#ifdef KOKKOS_ENABLE_CUDA
#define KRENE_GPU(name) cuda##name
using DeviceProperties = cudaDeviceProp;
#else
#define KRENE_GPU(name) hip##name
using DeviceProperties = hipDeviceProp_t;
#endif

void require(KRENE_GPU(Error_t) status) {
    if (status != KRENE_GPU(Success)) {
        throw RunError(std::string("cannot query the GPU: ") + KRENE_GPU(GetErrorString)(status));
    }
}

void describe_devices(Platform& result) {
    int device = 0;
    DeviceProperties properties{};
    require(KRENE_GPU(GetDevice)(&device));
    require(KRENE_GPU(GetDeviceProperties)(&properties, device));
    require(KRENE_GPU(GetDeviceCount)(&result.devices));
    result.device = properties.name;
}

std::uint64_t memory_limit() {
    std::size_t unused = 0;
    std::size_t total = 0;
    require(KRENE_GPU(MemGetInfo)(&unused, &total));
    return unused;
}

#else

void describe_devices(Platform& /*result*/) {}

/// The least limit on `group` and its ancestors. Batch systems often set it on the job, above the step.
std::uint64_t least_limit(const std::filesystem::path& mount, const std::filesystem::path& group, const char* file) {
    auto least = std::numeric_limits<std::uint64_t>::max();
    for (auto folder = group.relative_path();; folder = folder.parent_path()) {
        std::ifstream stream(mount / folder / file);
        if (std::uint64_t limit = 0; stream >> limit) {
            least = std::min(least, limit);
        }
        if (folder.empty()) {
            return least;
        }
    }
}

std::uint64_t memory_limit() {
    auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0) {
        least = std::min<std::uint64_t>(least, address_space.rlim_cur);
    }

    // Lines are "0::GROUP" in version 2, and "N:CONTROLLER:GROUP" in version 1.
    std::ifstream groups("/proc/self/cgroup");
    for (std::string id, controller, group;
         std::getline(groups, id, ':') && std::getline(groups, controller, ':') && std::getline(groups, group);) {
        if (controller.empty()) {
            least = std::min(least, least_limit("/sys/fs/cgroup", group, "memory.max"));
        } else if (controller == "memory") {
            least = std::min(least, least_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        }
    }
    return least;
}

#endif

} // namespace

Runtime::Runtime(int argc, const char* const* argv) {
    // Threads stay unbound unless the user binds them: two bound runs on one machine would pick the same cores.
    // Saying so silences Kokkos's advice. OMP_PLACES on its own asks for binding.
    setenv("OMP_PROC_BIND", std::getenv("OMP_PLACES") != nullptr ? "true" : "false", 0);

    std::vector<std::string> arguments{argc > 0 ? argv[0] : "krene"};
    for (int i = 1; i < argc; ++i) {
        if (is_kokkos_flag(argv[i])) {
            arguments.push_back(in_current_spelling(argv[i]));
        }
    }

    std::vector<char*> pointers(arguments.size() + 1, nullptr);
    std::transform(arguments.begin(), arguments.end(), pointers.begin(), [](std::string& text) { return text.data(); });
    int left = static_cast<int>(arguments.size());
    try {
        Kokkos::initialize(left, pointers.data());
    } catch (const std::logic_error&) { // From std::stoi, whose message is just its name.
        throw InputError("a Kokkos flag lacks its number, as in --kokkos-device-id=0");
    } catch (const std::exception& error) {
        throw InputError(std::string("Kokkos cannot start: ") + error.what());
    }
    if (left > 1) {
        Kokkos::finalize();
        throw InputError(std::string(pointers[1]) + ": unknown Kokkos flag; `krene info --kokkos-help` lists them");
    }
}

Runtime::~Runtime() {
    Kokkos::finalize();
}

Platform platform() {
    Platform result;
    result.back_end = Kokkos::DefaultExecutionSpace::name();
    result.threads = Kokkos::DefaultHostExecutionSpace().concurrency(); // NOLINT(*-static-accessed-*): static in 3.4
    describe_devices(result);
    result.kokkos_version = std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
                            "." + std::to_string(KOKKOS_VERSION % 100);
#ifdef __clang__
    result.compiler = __VERSION__;
#else
    result.compiler = "GCC " __VERSION__;
#endif
    return result;
}

std::int64_t available_memory() {
    return static_cast<std::int64_t>(memory_limit());
}

} // namespace krene
