#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/selection.hpp>

namespace krene {

/// An array on the device with a row per item, as the words that a message carries.
struct Column {
    std::uint32_t* words = nullptr;
    int width = 0;

    template <class Value>
    static Column of(Value* values, int per_row = 1) {
        static_assert(sizeof(Value) % 4 == 0);
        return {reinterpret_cast<std::uint32_t*>(values), static_cast<int>(sizeof(Value)) / 4 * per_row};
    }
};

/// The arrays that move together. Those not needed stay empty.
using Columns = Vec<Column, 3>;

/// Some rows of an array: those listed, or else those from `first` on.
struct Rows {
    const int* listed = nullptr;
    int first = 0;

    KRENE_INLINE std::ptrdiff_t operator[](int k) const { return listed != nullptr ? listed[k] : first + k; }
};

void copy_rows(const Columns& columns, int count, Rows from, Rows to);

/// How many items go to each other rank and come from it. They are packed on the device, in one message for each rank.
class Route {
public:
    /// With `is_direct`, MPI is handed the device's memory.
    Route(Ranks ranks, bool is_direct) : ranks_(ranks), is_direct_(is_direct) {}

    /// List k is for `peers[k]`, which ascend. Every rank calls it.
    void plan(const std::vector<int>& peers, const Selection& lists);

    [[nodiscard]] int departures() const { return departures_; }
    [[nodiscard]] int arrivals() const { return arrivals_; }
    [[nodiscard]] int messages() const { return static_cast<int>(outgoing_.size()); }

    /// Sends a row for each departure. The arrivals wait for `unpack`, in the order of their ranks.
    void send(const Columns& columns, Rows rows);
    void unpack(const Columns& columns, Rows rows) const;

private:
    struct Leg {
        int rank;
        int count;
    };

    /// A buffer, and its copy on the host if MPI needs one.
    struct Buffer {
        Kokkos::View<std::uint32_t*> device;
        std::vector<std::uint32_t> host;
    };

    std::vector<Message> messages_in(Buffer& buffer, const std::vector<Leg>& legs, int count, int width) const;

    Ranks ranks_;
    bool is_direct_;
    std::vector<Leg> outgoing_;
    std::vector<Leg> incoming_;
    int departures_ = 0;
    int arrivals_ = 0;
    Buffer packed_;
    Buffer arrived_;
};

} // namespace krene
