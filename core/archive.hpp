#pragma once

#include <krene/core/dataset.hpp>

#include <algorithm>
#include <functional>

namespace krene {

/// The contents of a restart. Whatever has state lists it once, in a function `keep(Archive&)`, and the same list saves
/// it and loads it. Values under one name follow each other in one dataset. Loading throws InputError if they run out.
///
/// Every rank keeps the same values. What only one rank has goes into pieces, which never are in memory all at once.
class Archive {
public:
    using Take = std::function<void(const Datasets& piece)>;
    using Pieces = std::function<void(const Take&)>;

    /// To save.
    explicit Archive(Take take_piece) : take_piece_(std::move(take_piece)) {}

    /// To load what so many ranks saved. `pieces` visits this rank's.
    Archive(Datasets values, int ranks, Pieces pieces)
        : values_(std::move(values)), ranks_(ranks), pieces_(std::move(pieces)) {}

    [[nodiscard]] bool is_loading() const { return !take_piece_; }
    [[nodiscard]] int ranks() const { return ranks_; }
    [[nodiscard]] Datasets& values() { return values_; }

    template <class Number>
    void fixed(const std::string& name, Number* numbers, std::size_t count) {
        using Stored = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
        if (is_loading()) {
            const std::vector<Stored>& stored = values_in<Stored>(values_, name);
            std::size_t& next = loaded_[name];
            require_whole(count <= stored.size() - next, name);
            std::copy_n(stored.data() + next, count, numbers);
            next += count;
            return;
        }
        Dataset& dataset = values_.try_emplace(name, Dataset{{}, std::vector<Stored>()}).first->second;
        auto& stored = std::get<std::vector<Stored>>(dataset.values);
        stored.insert(stored.end(), numbers, numbers + count);
        dataset.shape = {stored.size()};
    }

    template <class Number>
        requires std::is_arithmetic_v<Number>
    void operator()(const std::string& name, Number& number) {
        fixed(name, &number, 1);
    }

    template <class Number>
    void operator()(const std::string& name, std::vector<Number>& numbers) {
        resize(name, numbers);
        fixed(name, numbers.data(), numbers.size());
    }

    /// Once under each name.
    void operator()(const std::string& name, std::string& text) {
        if (is_loading()) {
            text = values_in<char>(values_, name).c_str(); // NOLINT(*-cstr): an empty text is stored as one zero.
        } else {
            values_[name] = {{1}, text};
        }
    }

    /// Calls `keep(item)` for each.
    template <class Item, class Keep>
    void each(const std::string& name, std::vector<Item>& items, const Keep& keep) {
        resize(name, items);
        std::for_each(items.begin(), items.end(), keep);
    }

    /// A rank may wait here for its writer, so no call that needs all the ranks may follow within a `keep`.
    void add_piece(const Datasets& piece) const { take_piece_(piece); }
    void for_each_piece(const Take& take) const { pieces_(take); }

private:
    template <class Item>
    void resize(const std::string& name, std::vector<Item>& items) {
        std::size_t size = items.size();
        (*this)(name + ".size", size);
        require_whole(size < std::size_t{1} << 34, name);
        items.resize(size);
    }

    Datasets values_;
    std::map<std::string, std::size_t> loaded_;
    int ranks_ = 1;
    Take take_piece_;
    Pieces pieces_;
};

} // namespace krene
