#include <krene/core/distributed/ranks.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <limits>
#include <numeric>

namespace krene {
namespace {

/// The first of these variables that is set, or else zero.
int launcher_says(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (const char* value = std::getenv(name)) {
            return std::atoi(value);
        }
    }
    return 0;
}

int launched_size() {
    return launcher_says({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
}

/// MPI takes a third of a second to start without a launcher, so a lone process leaves it alone.
detail::Transport* transport() {
    static const std::unique_ptr<detail::Transport> connected = [] {
        const bool is_launched = std::getenv("PMIX_RANK") != nullptr || std::getenv("PALS_RANKID") != nullptr;
        return launched_size() > 1 || (launched_size() == 0 && is_launched) ? detail::connect() : nullptr;
    }();
    return connected.get();
}

bool is_cut_off() {
    return launched_size() > 1 && (transport() == nullptr || transport()->size() == 1);
}

} // namespace

Ranks Ranks::all() {
    if (is_cut_off()) {
        throw InputError(fmt::format("this is one of {} ranks, but {}, so each would do the same work", launched_size(),
                                     transport() == nullptr ? "Krene was built without MPI"
                                                            : "the launcher does not match the MPI that Krene has"));
    }
    return transport() == nullptr ? Ranks() : Ranks(transport(), transport()->rank(), transport()->size());
}

void Ranks::concatenate(const void* own, std::size_t bytes, const std::function<void*(std::size_t)>& room_for) const {
    const std::vector<std::size_t> sizes = gather(bytes);
    const std::size_t total = std::reduce(sizes.begin(), sizes.end());
    if (are_several() && total > 0) {
        if (total > std::numeric_limits<int>::max()) {
            throw RunError("the results that the ranks must share take over 2 GiB");
        }
        transport_->gather(own, std::vector<int>(sizes.begin(), sizes.end()), room_for(total));
    }
}

Ranks::Lists Ranks::concatenate_lists(const Lists& own) const {
    std::vector<double> flat;
    for (const std::vector<double>& list : own) {
        flat.push_back(static_cast<double>(list.size()));
        flat.insert(flat.end(), list.begin(), list.end());
    }
    flat = concatenate(flat);
    Lists all;
    for (auto next = flat.begin(); next != flat.end(); next += 1 + std::ssize(all.back())) {
        all.emplace_back(next + 1, next + 1 + static_cast<std::ptrdiff_t>(*next));
    }
    return all;
}

void Ranks::sum(std::span<double> values) const {
    if (!are_several() || values.empty()) {
        return;
    }
    std::vector<double> all(values.size() * size_);
    transport_->gather(values.data(), static_cast<int>(values.size_bytes()), all.data());
    std::ranges::fill(values, 0);
    for (std::size_t k = 0; k < all.size(); ++k) {
        values[k % values.size()] += all[k];
    }
}

void Ranks::sum(std::span<std::int64_t> values) const {
    if (are_several()) {
        transport_->sum(values);
    }
}

double Ranks::greatest(double own) const {
    return std::ranges::max(gather(own));
}

void Ranks::together(const std::function<void()>& work) const {
    ExitStatus status = ExitStatus::success;
    std::string message;
    std::exception_ptr own;
    try {
        work();
    } catch (const std::runtime_error& error) {
        own = std::current_exception();
        message = error.what();
        status = dynamic_cast<const InputError*>(&error) != nullptr    ? ExitStatus::bad_input
                 : dynamic_cast<const Interrupted*>(&error) != nullptr ? ExitStatus::resumable
                                                                       : ExitStatus::failed;
    }
    const std::vector<ExitStatus> all = gather(status);
    const auto failed = std::ranges::find_if(all, [](ExitStatus each) { return each != ExitStatus::success; });
    if (failed == all.end()) {
        return;
    }
    const bool is_own = failed - all.begin() == rank_;
    message = concatenate(is_own ? message : std::string());
    if (is_own) {
        std::rethrow_exception(own);
    }
    switch (*failed) {
    case ExitStatus::bad_input:
        throw InputError(message);
    case ExitStatus::resumable:
        throw Interrupted(message);
    default:
        throw RunError(message);
    }
}

std::vector<std::int64_t> Ranks::transpose(const std::vector<std::int64_t>& to_each) const {
    std::vector<std::int64_t> from_each = to_each;
    if (are_several()) {
        transport_->transpose(to_each, from_each);
    }
    return from_each;
}

void Ranks::exchange(std::span<const Message> outgoing, std::span<const Message> incoming) const {
    if (!outgoing.empty() || !incoming.empty()) {
        transport_->exchange(outgoing, incoming);
    }
}

void Ranks::send(int rank, std::string_view bytes) const {
    std::size_t size = bytes.size();
    exchange({{{rank, &size, sizeof size}, {rank, const_cast<char*>(bytes.data()), size}}}, {});
}

std::string Ranks::receive(int rank) const {
    std::size_t size = 0;
    exchange({}, {{{rank, &size, sizeof size}}});
    std::string bytes(size, '\0');
    exchange({}, {{{rank, bytes.data(), size}}});
    return bytes;
}

int leave(ExitStatus status, const std::string& message) {
    std::cout.flush();
    if (transport() != nullptr && !is_cut_off()) {
        return transport()->leave(static_cast<int>(status), message);
    }
    // Among ranks that cannot talk, the others hold their peace, and succeed so that the launcher lets the first speak.
    if (is_cut_off() && launcher_says({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"}) > 0) {
        return 0;
    }
    if (status != ExitStatus::success) {
        std::cerr << "krene: " + message + "\n";
    }
    return static_cast<int>(status);
}

} // namespace krene
