#pragma once

#include <krene/core/distributed/detail/transport.hpp>
#include <krene/core/error.hpp>

#include <functional>
#include <string_view>
#include <tuple>
#include <vector>

namespace krene {

/// The items from `first` up to `last`.
struct Share {
    std::int64_t first = 0;
    std::int64_t last = 0;

    [[nodiscard]] int size() const { return static_cast<int>(last - first); }
    [[nodiscard]] bool holds(std::int64_t item) const { return first <= item && item < last; }
};

/// The processes that share some work. By default it is this one alone, and every call is trivial.
///
/// All ranks make the same calls in the same order, apart from `exchange`, `send` and `receive`, which concern only
/// those that they name. Values are joined in the order of the ranks, so that every rank gets the same bits.
class Ranks {
public:
    Ranks() = default;

    /// Those that a launcher such as mpirun started together. Throws InputError if they cannot reach each other.
    static Ranks all();

    /// To plan for, and never to run on.
    static Ranks imagined(int size) { return {nullptr, 0, size}; }

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool is_first() const { return rank_ == 0; }
    [[nodiscard]] bool are_several() const { return size_ > 1; }

    /// Shares follow each other, and differ by one item at most.
    [[nodiscard]] Share share_of(std::int64_t items, int rank) const {
        return {(items * rank + size_ - 1) / size_, (items * (rank + 1) + size_ - 1) / size_};
    }
    [[nodiscard]] Share share_of(std::int64_t items) const { return share_of(items, rank_); }
    [[nodiscard]] int largest_share(std::int64_t items) const { return share_of(items, 0).size(); }

    /// Every rank's value.
    template <class Value>
    [[nodiscard]] std::vector<Value> gather(const Value& own) const {
        std::vector<Value> all(size_, own);
        if (are_several()) {
            transport_->gather(&own, sizeof(Value), all.data());
        }
        return all;
    }

    /// Every rank's values, one after another.
    template <class Values>
    [[nodiscard]] Values concatenate(const Values& own) const {
        Values all = own;
        concatenate(own.data(), own.size() * sizeof(own[0]), [&](std::size_t bytes) {
            all.resize(bytes / sizeof(own[0]));
            return all.data();
        });
        return all;
    }

    using Lists = std::vector<std::vector<double>>;
    [[nodiscard]] Lists concatenate_lists(const Lists& own) const;

    /// Every rank's value, merged by its `join`.
    template <class Value>
    [[nodiscard]] Value join(const Value& own) const {
        Value result{};
        for (const Value& value : gather(own)) {
            result.join(value);
        }
        return result;
    }

    void sum(std::span<double> values) const;
    void sum(std::span<std::int64_t> values) const;
    [[nodiscard]] double greatest(double own) const;
    [[nodiscard]] bool any(bool own) const { return greatest(own ? 1 : 0) > 0; }

    /// Returns once every rank has called it.
    void wait() const { std::ignore = gather(0); }

    /// Returns once every rank has done its `work`. If any threw a runtime_error, all throw that of the lowest.
    void together(const std::function<void()>& work) const;

    /// Takes a count for each rank, and returns those that each had for this one.
    [[nodiscard]] std::vector<std::int64_t> transpose(const std::vector<std::int64_t>& to_each) const;

    /// The same for values, which come one rank's after another.
    template <class Value>
    [[nodiscard]] std::vector<Value> scatter(std::vector<std::vector<Value>> to_each) const;

    void exchange(std::span<const Message> outgoing, std::span<const Message> incoming) const;
    void send(int rank, std::string_view bytes) const;
    [[nodiscard]] std::string receive(int rank) const;

private:
    Ranks(detail::Transport* transport, int rank, int size) : transport_(transport), rank_(rank), size_(size) {}

    void concatenate(const void* own, std::size_t bytes, const std::function<void*(std::size_t)>& room_for) const;

    detail::Transport* transport_ = nullptr;
    int rank_ = 0;
    int size_ = 1;
};

template <class Value>
std::vector<Value> Ranks::scatter(std::vector<std::vector<Value>> to_each) const {
    if (!are_several()) {
        return std::move(to_each[0]);
    }
    std::vector<std::int64_t> counts;
    std::vector<Message> outgoing;
    for (int peer = 0; peer < size_; ++peer) {
        counts.push_back(std::ssize(to_each[peer]));
        outgoing.push_back({peer, to_each[peer].data(), to_each[peer].size() * sizeof(Value)});
    }
    counts = transpose(counts);
    std::size_t total = 0;
    for (const std::int64_t count : counts) {
        total += count;
    }
    std::vector<Value> arrived(total);
    std::vector<Message> incoming;
    Value* next = arrived.data();
    for (int peer = 0; peer < size_; next += counts[peer++]) {
        incoming.push_back({peer, next, counts[peer] * sizeof(Value)});
    }
    exchange(outgoing, incoming);
    return arrived;
}

/// The last call of a program, whose result `main` returns. Unless every rank reports success, one message is printed
/// and all ranks end, wherever they are.
int leave(ExitStatus status, const std::string& message = "");

} // namespace krene
