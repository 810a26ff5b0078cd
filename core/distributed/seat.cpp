#include <krene/core/distributed/seat.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sched.h>
#include <unistd.h>

#include <filesystem>
#include <functional>

namespace krene {
namespace {

/// As Linux writes them: "0-3,8".
std::string list_of(const decltype(Seat::cores)& cores) {
    std::vector<std::string> runs;
    for (std::size_t first = 0, end = 0; first < cores.size(); first = ++end) {
        while (end < cores.size() && cores[end]) {
            ++end;
        }
        if (end > first) {
            runs.push_back(end == first + 1 ? std::to_string(first) : fmt::format("{}-{}", first, end - 1));
        }
    }
    return fmt::format("{}", fmt::join(runs, ","));
}

std::vector<int> ranks_where(std::span<const Seat> seats, const std::function<bool(const Seat&)>& holds) {
    std::vector<int> ranks;
    for (int rank = 0; rank < std::ssize(seats); ++rank) {
        if (holds(seats[rank])) {
            ranks.push_back(rank);
        }
    }
    return ranks;
}

} // namespace

Seat Seat::own() {
    Seat seat;
    gethostname(seat.host.data(), seat.host.size() - 1);
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        cpu_set_t allowed{};
        sched_getaffinity(std::stoi(thread.path().filename()), sizeof allowed, &allowed);
        for (std::size_t core = 0; core < seat.cores.size(); ++core) {
            seat.cores[core] = seat.cores[core] || CPU_ISSET(core, &allowed);
        }
    }
    return seat;
}

std::string Seat::describe() const {
    return fmt::format("{}, {} thread{} on core{} {}{}{}", host.data(), threads, threads == 1 ? "" : "s",
                       cores.count() == 1 ? "" : "s", list_of(cores), device[0] == 0 ? "" : ", GPU ", device.data());
}

std::vector<std::string> crowding(std::span<const Seat> seats) {
    std::vector<std::string> findings;
    for (const Seat& seat : seats) {
        const std::vector<int> sharers =
            ranks_where(seats, [&](const Seat& other) { return seat.shares_cores(other); });
        Seat together;
        std::size_t threads = 0;
        for (const int rank : sharers) {
            together.cores |= seats[rank].cores;
            threads += seats[rank].threads;
        }
        if (threads > together.cores.count()) {
            const std::string who = sharers.size() > 1 ? fmt::format("ranks {}", fmt::join(sharers, ", ")) : "threads";
            findings.push_back(fmt::format("{} share cores: {} threads run on {} of {}", who, threads,
                                           list_of(together.cores), seat.host.data()));
            break;
        }
    }
    for (const Seat& seat : seats) {
        const std::vector<int> sharers =
            ranks_where(seats, [&](const Seat& other) { return seat.shares_memory(other); });
        if (seat.device[0] != 0 && sharers.size() > 1) {
            findings.push_back(fmt::format("ranks {} share the GPU {} of {}", fmt::join(sharers, ", "),
                                           seat.device.data(), seat.host.data()));
            break;
        }
    }
    return findings;
}

} // namespace krene
