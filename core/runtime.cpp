#include <krene/core/runtime.hpp>

#include <krene/core/error.hpp>
#include <krene/core/math/lanes.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <vector>

namespace krene {
namespace {

/// What the Runtime has settled.
struct Arrangement {
    std::vector<Seat> seats;
    std::optional<std::int64_t> memory;
    bool gpu_aware_mpi = false;
};

Arrangement arrangement;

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

int count_devices() {
    int devices = 0;
    require(KRENE_GPU(GetDeviceCount)(&devices));
    return devices;
}

void locate_device(Seat& seat) {
    int device = 0;
    require(KRENE_GPU(GetDevice)(&device));
    require(KRENE_GPU(DeviceGetPCIBusId)(seat.device.data(), static_cast<int>(seat.device.size()), device));
}

void describe_devices(Platform& result) {
    int device = 0;
    DeviceProperties properties{};
    require(KRENE_GPU(GetDevice)(&device));
    require(KRENE_GPU(GetDeviceProperties)(&properties, device));
    result.devices = count_devices();
    result.device = properties.name;
}

std::uint64_t memory_limit() {
    std::size_t unused = 0;
    std::size_t total = 0;
    require(KRENE_GPU(MemGetInfo)(&unused, &total));
    return unused;
}

#else

int count_devices() {
    return 0;
}

void locate_device(Seat& /*seat*/) {}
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

/// Adds the flags that keep the ranks of one host out of each other's way.
void share_host(const Ranks& ranks, std::vector<std::string>& arguments) {
    const auto is_open = [&](const std::string& flag, std::initializer_list<const char*> variables) {
        return std::none_of(arguments.begin(), arguments.end(),
                            [&](const auto& own) { return own.starts_with(flag); }) &&
               std::none_of(variables.begin(), variables.end(), [](auto name) { return std::getenv(name) != nullptr; });
    };
    const Seat own = Seat::own();
    const std::vector<Seat> seats = ranks.gather(own);
    const std::size_t sharers =
        std::count_if(seats.begin(), seats.end(), [&](const Seat& seat) { return own.shares_cores(seat); });
    if (sharers > 1 && is_open(threads_flag.current(), {"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS"})) {
        arguments.push_back(threads_flag.current() + "=" + std::to_string(std::max(own.cores.count() / sharers, 1UL)));
    }
    if (const int devices = count_devices(); devices > 0 && is_open("--kokkos-device-id", {"KOKKOS_DEVICE_ID"})) {
        const auto turn = std::count_if(seats.begin(), seats.begin() + ranks.rank(),
                                        [&](const Seat& seat) { return seat.host == own.host; });
        arguments.push_back("--kokkos-device-id=" + std::to_string(turn % devices));
    }
    arguments.emplace_back("--kokkos-disable-warnings"); // Crowding is reported once, and not by every rank.
}

void take_seats(const Ranks& ranks) {
    Seat own = Seat::own();
    own.threads = platform().threads;
    locate_device(own);
    const std::vector<Seat>& seats = arrangement.seats = ranks.gather(own);
    if (ranks.are_several()) {
        const std::vector<std::int64_t> shares = ranks.gather<std::int64_t>(
            available_memory() /
            std::count_if(seats.begin(), seats.end(), [&](const Seat& seat) { return own.shares_memory(seat); }));
        arrangement.memory = *std::min_element(shares.begin(), shares.end());
    }
}

} // namespace

Runtime::Runtime(int argc, const char* const* argv, Ranks ranks, bool gpu_aware_mpi) {
    // Threads stay unbound unless the user binds them: two bound runs on one machine would pick the same cores.
    // Saying so silences Kokkos's advice. OMP_PLACES on its own asks for binding.
    setenv("OMP_PROC_BIND", std::getenv("OMP_PLACES") != nullptr ? "true" : "false", 0);

    std::vector<std::string> arguments{argc > 0 ? argv[0] : "krene"};
    for (int i = 1; i < argc; ++i) {
        if (is_kokkos_flag(argv[i])) {
            arguments.push_back(in_current_spelling(argv[i]));
        }
    }

    if (ranks.are_several()) {
        share_host(ranks, arguments);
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
    arrangement.gpu_aware_mpi = gpu_aware_mpi;
    take_seats(ranks);
}

Runtime::~Runtime() {
    Kokkos::finalize();
}

Platform platform() {
    Platform result;
    result.back_end = Kokkos::DefaultExecutionSpace::name();
    result.threads = Kokkos::DefaultHostExecutionSpace().concurrency(); // NOLINT(*-static-accessed-*): static in 3.4
    result.lanes = lane_count<float>;
    result.seats = arrangement.seats;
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
    return arrangement.memory ? *arrangement.memory : static_cast<std::int64_t>(memory_limit());
}

bool mpi_reads_the_device() {
#ifdef KRENE_GPU_PATH
    return arrangement.gpu_aware_mpi;
#else
    return true;
#endif
}

} // namespace krene
