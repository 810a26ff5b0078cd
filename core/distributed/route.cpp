#include <krene/core/distributed/route.hpp>

namespace krene {

namespace {

int width_of(const Columns& columns) {
    return columns[0].width + columns[1].width + columns[2].width;
}

/// Listed rows are scattered, and a CPU would wait for each in turn.
KRENE_INLINE void fetch_ahead(const Column& column, Rows rows, int k, int count) {
    prefetch(column.words + rows[min(k + 8, count - 1)] * column.width, 0, 64);
}

/// Calls `move(word, at)` for each word of each row, where `at` is its place in a packed buffer.
template <class Move>
void for_each_word(const char* label, const Columns& columns, int count, Rows rows, const Move& move) {
    const int width = width_of(columns);
    Kokkos::parallel_for(
        label, count, KOKKOS_LAMBDA(int k) {
            std::ptrdiff_t at = std::ptrdiff_t{k} * width;
            for (const Column& column : columns.components) {
                fetch_ahead(column, rows, k, count);
                std::uint32_t* const row = column.words + rows[k] * column.width;
                for (int word = 0, size = column.width; word < size; ++word) {
                    move(row[word], at++);
                }
            }
        });
}

void pack(const Columns& columns, int count, Rows rows, std::uint32_t* buffer) {
    for_each_word(
        "route: pack", columns, count, rows,
        KOKKOS_LAMBDA(std::uint32_t word, std::ptrdiff_t at) { buffer[at] = word; });
}

} // namespace

void copy_rows(const Columns& columns, int count, Rows from, Rows to) {
    Kokkos::parallel_for(
        "route: copy rows", count, KOKKOS_LAMBDA(int k) {
            for (const Column& column : columns.components) {
                fetch_ahead(column, to, k, count);
                const std::uint32_t* const source = column.words + from[k] * column.width;
                std::uint32_t* const row = column.words + to[k] * column.width;
                for (int word = 0, size = column.width; word < size; ++word) {
                    row[word] = source[word];
                }
            }
        });
}

void Route::plan(const std::vector<int>& peers, const Selection& lists) {
    std::vector<std::int64_t> counts(ranks_.size());
    for (int k = 0; k < std::ssize(peers); ++k) {
        counts[peers[k]] = lists.size(k);
    }
    const auto note = [&](std::vector<Leg>& legs) {
        legs.clear();
        int total = 0;
        for (int rank = 0; rank < ranks_.size(); total += static_cast<int>(counts[rank++])) {
            if (counts[rank] > 0) {
                legs.push_back({rank, static_cast<int>(counts[rank])});
            }
        }
        return total;
    };
    departures_ = note(outgoing_);
    counts = ranks_.transpose(counts);
    arrivals_ = note(incoming_);
}

std::vector<Message> Route::messages_in(Buffer& buffer, const std::vector<Leg>& legs, int count, int width) const {
    const std::size_t words = static_cast<std::size_t>(count) * width;
    reserve(buffer.device, "route: buffer", words, words / 4);
    buffer.host.resize(is_direct_ ? 0 : words);
    std::uint32_t* next = is_direct_ ? buffer.device.data() : buffer.host.data();
    std::vector<Message> messages;
    for (const Leg& leg : legs) {
        const std::size_t own = static_cast<std::size_t>(leg.count) * width;
        messages.push_back({leg.rank, next, own * sizeof(*next)});
        next += own;
    }
    return messages;
}

void Route::send(const Columns& columns, Rows rows) {
    using Words = Kokkos::View<std::uint32_t*>;
    const std::vector<Message> outgoing = messages_in(packed_, outgoing_, departures_, width_of(columns));
    const std::vector<Message> incoming = messages_in(arrived_, incoming_, arrivals_, width_of(columns));
    pack(columns, departures_, rows, packed_.device.data());
    Kokkos::fence();
    copy_from(Words(packed_.device.data(), packed_.host.size()), packed_.host.data());
    ranks_.exchange(outgoing, incoming);
    copy_to(Words(arrived_.device.data(), arrived_.host.size()), arrived_.host.data());
}

void Route::unpack(const Columns& columns, Rows rows) const {
    const std::uint32_t* buffer = arrived_.device.data();
    for_each_word(
        "route: unpack", columns, arrivals_, rows,
        KOKKOS_LAMBDA(std::uint32_t& word, std::ptrdiff_t at) { word = buffer[at]; });
}

} // namespace krene
