// A rank that fails tells the first, on a communicator of its own. The first listens there whenever it waits, so it
// never waits for a rank that has given up, and it alone reports.

#include <krene/core/distributed/detail/transport.hpp>

#include <krene/core/error.hpp>

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>
#include <optional>
#include <thread>
#include <vector>

namespace krene::detail {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// When all ranks meet the same error, they do so within this time of each other.
constexpr auto spread = 2s;

/// How long the first rank may be too busy to listen.
constexpr auto patience = 60s;

class Mpi final : public Transport {
public:
    Mpi() {
        MPI_Initialized(&is_borrowed_);
        if (int granted = 0; is_borrowed_ == 0) {
            MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
        }
        MPI_Comm_dup(MPI_COMM_WORLD, &work_);
        MPI_Comm_dup(MPI_COMM_WORLD, &failures_);
        MPI_Comm_rank(work_, &rank_);
        MPI_Comm_size(work_, &size_);
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }

    void gather(const void* own, int bytes, void* all) override {
        MPI_Iallgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, work_, request());
        wait();
    }

    void gather(const void* own, std::span<const int> bytes, void* all) override {
        std::vector<int> starts(bytes.size());
        std::exclusive_scan(bytes.begin(), bytes.end(), starts.begin(), 0);
        MPI_Iallgatherv(own, bytes[rank_], MPI_BYTE, all, bytes.data(), starts.data(), MPI_BYTE, work_, request());
        wait();
    }

    void sum(std::span<std::int64_t> values) override {
        MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM, work_,
                       request());
        wait();
    }

    void transpose(std::span<const std::int64_t> to_each, std::span<std::int64_t> from_each) override {
        MPI_Ialltoall(to_each.data(), 1, MPI_INT64_T, from_each.data(), 1, MPI_INT64_T, work_, request());
        wait();
    }

    void exchange(std::span<const Message> outgoing, std::span<const Message> incoming) override {
        post(MPI_Irecv, incoming);
        post(MPI_Isend, outgoing);
        wait();
    }

    int leave(int status, const std::string& message) override {
        if (status != 0 && !is_broken_) {
            failure_ = {status, message};
        }
        if (!(rank_ == 0 ? leave_first() : leave_other())) {
            MPI_Abort(MPI_COMM_WORLD, failure_.value().status);
        }
        if (is_borrowed_ == 0) {
            MPI_Finalize();
        }
        return failure_ ? failure_->status : 0;
    }

private:
    struct Failure {
        int status;
        std::string message;
    };

    /// Once a call has been abandoned, no later one can match the other ranks'.
    MPI_Request* request() {
        if (is_broken_) {
            throw RunError(failure_.value().message);
        }
        return &requests_.emplace_back();
    }

    /// In parts, since a count is 32 bits wide.
    template <class Call>
    void post(const Call& call, std::span<const Message> messages) {
        constexpr std::size_t most = 1 << 30;
        for (const auto& [peer, data, bytes] : messages) {
            for (std::size_t done = 0; done < bytes; done += most) {
                call(static_cast<char*>(data) + done, static_cast<int>(std::min(most, bytes - done)), MPI_BYTE, peer, 0,
                     work_, request());
            }
        }
    }

    bool is_done() {
        int done = 0;
        MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
        if (done != 0) {
            requests_.clear();
        }
        return done != 0;
    }

    /// Keeps the first failure that it hears of. A note's tag is its exit status.
    void listen() {
        int arrived = 0;
        MPI_Status note;
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, failures_, &arrived, &note);
        if (arrived != 0) {
            int size = 0;
            MPI_Get_count(&note, MPI_CHAR, &size);
            std::string text(size, ' ');
            MPI_Recv(text.data(), size, MPI_CHAR, note.MPI_SOURCE, note.MPI_TAG, failures_, MPI_STATUS_IGNORE);
            failure_ =
                failure_.value_or(Failure{note.MPI_TAG, text + " (rank " + std::to_string(note.MPI_SOURCE) + ")"});
        }
    }

    void wait() {
        for (const auto start = Clock::now(); !is_done();) {
            if (Clock::now() > start + spread) {
                listen();
                is_broken_ = failure_.has_value();
                if (is_broken_) {
                    throw RunError(failure_->message);
                }
            }
        }
    }

    /// Sleeps between tests, since the first rank may be working on alone. After a failure it gives up in time.
    bool linger(Clock::duration limit) {
        for (auto deadline = Clock::now() + limit; !is_done(); std::this_thread::sleep_for(1ms)) {
            listen();
            if (!failure_) {
                deadline = Clock::now() + limit;
            } else if (Clock::now() > deadline) {
                return false;
            }
        }
        return true;
    }

    void report() const { std::cerr << "krene: " + failure_.value().message + "\n"; }

    bool leave_first() {
        const bool is_resumable = failure_ && failure_->status == static_cast<int>(ExitStatus::resumable);
        if (!is_broken_) {
            MPI_Ibarrier(failures_, request());
        }
        const bool is_orderly = !is_broken_ && linger(is_resumable ? patience : spread);
        if (failure_) {
            report();
        }
        return is_orderly;
    }

    bool leave_other() {
        if (failure_) {
            const auto& [status, message] = *failure_;
            MPI_Issend(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, status, failures_, request());
            if (!linger(patience)) {
                report();
                return false;
            }
        }
        MPI_Ibarrier(failures_, request());
        return linger(patience);
    }

    int is_borrowed_ = 0; ///< Whether a host program started MPI, and so will end it.
    MPI_Comm work_{};
    MPI_Comm failures_{};
    int rank_ = 0;
    int size_ = 1;
    std::vector<MPI_Request> requests_;
    std::optional<Failure> failure_;
    bool is_broken_ = false;
};

} // namespace

std::unique_ptr<Transport> connect() {
    return std::make_unique<Mpi>();
}

} // namespace krene::detail
