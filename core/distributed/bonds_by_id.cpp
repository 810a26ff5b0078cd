#include <krene/core/distributed/bonds_by_id.hpp>

#include <krene/core/device_table.hpp>
#include <krene/core/random.hpp>

namespace krene {

namespace {

/// Open addressing. Runs of ids share a cache line, since particles that started together mostly stay together.
struct IdTable {
    int* slots;
    unsigned mask;
    const std::int64_t* ids;

    static constexpr unsigned run = 16;

    IdTable(const Kokkos::View<int*>& table, const std::int64_t* keys)
        : slots(table.data()), mask(table.extent_int(0) - 1), ids(keys) {}

    [[nodiscard]] KRENE_INLINE unsigned home(std::int64_t id) const {
        const auto key = static_cast<std::uint64_t>(id);
        return static_cast<unsigned>(RandomStream(0, 0).bits(key / run) * run + key % run) & mask;
    }

    KRENE_INLINE void insert(int row) const {
        for (unsigned at = home(ids[row]); Kokkos::atomic_compare_exchange(slots + at, -1, row) != -1;) {
            at = (at + run + 1) & mask;
        }
    }

    /// The row, or -1.
    [[nodiscard]] KRENE_INLINE int find(std::int64_t id) const {
        unsigned at = home(id);
        while (slots[at] >= 0 && ids[slots[at]] != id) {
            at = (at + run + 1) & mask;
        }
        return slots[at];
    }
};

/// Rows of equal length, with their partners' ids.
template <class Real>
struct Parcel {
    const std::int64_t* ids;
    std::int64_t* partners;
    Real* values;
    int width;
};

void fill_table(const IdTable& table, int count) {
    Kokkos::parallel_for("bonds: index", count, KOKKOS_LAMBDA(int row) { table.insert(row); });
}

template <class Real>
void pack_rows(const IdTable& table, const std::int64_t* alias_ids, BondRows<Real> rows, int count,
               Parcel<Real> parcel) {
    Kokkos::parallel_for(
        "bonds: pack", count, KOKKOS_LAMBDA(int i) {
            const int row = table.find(parcel.ids[i]);
            for (int k = 0; k < parcel.width; ++k) {
                const bool exists = row >= 0 && k < rows.counts[row];
                const int partner = exists ? rows.partners[rows.first(row) + k] : 0;
                const std::ptrdiff_t at = std::ptrdiff_t{i} * parcel.width + k;
                parcel.partners[at] = !exists ? -1 : partner >= 0 ? table.ids[partner] : alias_ids[-1 - partner];
                parcel.values[at] = exists ? rows.values[rows.first(row) + k] : 0;
            }
        });
}

template <class Real>
void unpack_rows(Parcel<Real> parcel, int count, BondRows<Real> rows, int first_row, int first_alias, Real slack) {
    Kokkos::parallel_for(
        "bonds: unpack", count, KOKKOS_LAMBDA(int i) {
            const int row = first_row + i;
            int size = 0;
            for (int k = 0; k < rows.stride; ++k) {
                const int at = i * parcel.width + k;
                const bool exists = k < parcel.width && parcel.partners[at] >= 0;
                rows.partners[rows.first(row) + k] = exists ? -1 - first_alias - at : row;
                rows.values[rows.first(row) + k] = exists ? parcel.values[at] : slack;
                size += exists ? 1 : 0;
            }
            rows.counts[row] = size;
        });
}

/// A particle without bonds gets the spare row after the last, and a new one the place after that.
void match_rows(const IdTable& sorted, int count, std::int64_t first_new, const std::int64_t* row_ids, int rows,
                int* counts, const std::int64_t* alias_ids, int aliases, int* places, int* order) {
    Kokkos::parallel_for(
        "bonds: spare rows", count, KOKKOS_LAMBDA(int i) { order[i] = sorted.ids[i] < first_new ? rows : rows + 1; });
    Kokkos::parallel_for(
        "bonds: match", Kokkos::RangePolicy<Kokkos::IndexType<int>>(0, aliases + rows + 1), KOKKOS_LAMBDA(int k) {
            const int place = k - aliases;
            if (place == rows) {
                counts[rows] = 0;
                return;
            }
            places[place] = sorted.find(place < 0 ? alias_ids[-1 - place] : row_ids[place]);
            // A former ghost has an empty row beside the one that has arrived.
            if (place >= 0 && places[place] >= 0 && counts[place] > 0) {
                order[places[place]] = place;
            }
        });
}

/// Puts `count` ids after the first `size`.
void extend(Kokkos::View<std::int64_t*>& ids, const char* label, int size, const std::int64_t* more, int count) {
    using Ids = Kokkos::View<std::int64_t*>;
    if (ids.extent_int(0) < size + count) {
        const Ids old = std::exchange(ids, allocate_view<Ids>(label, std::size_t{5} * (size + count) / 4));
        Kokkos::deep_copy(Ids(ids.data(), size), Ids(old.data(), size));
    }
    Kokkos::deep_copy(Ids(ids.data() + size, count), Kokkos::View<const std::int64_t*>(more, count));
}

} // namespace

template <class Real>
void BondsById<Real>::index(const std::int64_t* ids, int count) {
    reserve(table_, "bonds: index", std::bit_ceil(2U * count + 1));
    Kokkos::deep_copy(table_, -1);
    fill_table({table_, ids}, count);
}

template <class Real>
void BondsById<Real>::label(const std::int64_t* ids, int count) {
    extend(row_ids_, "bonds: ids", 0, ids, count);
    rows_ = count;
    aliases_ = 0;
    is_indexed_ = false;
}

template <class Real>
void BondsById<Real>::make_parcel(int count, int width) {
    const std::size_t size = static_cast<std::size_t>(count) * width;
    reserve(parcel_partners_, "bonds: partners on their way", size, size / 4);
    reserve(parcel_values_, "bonds: values on their way", size, size / 4);
}

template <class Real>
void BondsById<Real>::pack(int state, const std::int64_t* ids, int count, int width) {
    if (!std::exchange(is_indexed_, true)) {
        index(row_ids_.data(), rows_);
    }
    pack_rows<Real>({table_, row_ids_.data()}, alias_ids_.data(), bonds_.rows(state), count,
                    {ids, parcel_partners_.data(), parcel_values_.data(), width});
}

template <class Real>
void BondsById<Real>::append(int state, const std::int64_t* ids, int count, int width) {
    if (aliases_ + std::int64_t{count} * width > 1'500'000'000) {
        throw RunError("one rank would take up over 1.5e9 springs at once; use more ranks");
    }
    bonds_.make_room(rows_ + count, width);
    unpack_rows<Real>({ids, parcel_partners_.data(), parcel_values_.data(), width}, count, bonds_.rows(state), rows_,
                      aliases_, slack_);
    extend(row_ids_, "bonds: ids", rows_, ids, count);
    extend(alias_ids_, "bonds: partners' ids", aliases_, parcel_partners_.data(), count * width);
    rows_ += count;
    aliases_ += count * width;
    is_indexed_ = false;
}

template <class Real>
void BondsById<Real>::migrate(int state, Route& route, const std::int64_t* departed_ids, int width) {
    const int most = max(route.departures(), route.arrivals());
    make_parcel(most, width);
    reserve(parcel_ids_, "bonds: ids on their way", most, most / 4);
    extend(parcel_ids_, "bonds: ids on their way", 0, departed_ids, route.departures());
    pack(state, departed_ids, route.departures(), width);
    const Columns columns{Column::of(parcel_ids_.data()), Column::of(parcel_partners_.data(), width),
                          Column::of(parcel_values_.data(), width)};
    route.send(columns, {});
    route.unpack(columns, {});
    append(state, parcel_ids_.data(), route.arrivals(), width);
}

template <class Real>
Reordering BondsById<Real>::follow(int state, const std::int64_t* ids, int count, std::optional<std::int64_t> first_new,
                                   Ownership ownership) {
    bonds_.make_room(max(rows_ + 1, count), 0);
    reserve(places_, "bonds: places", aliases_ + rows_, rows_ / 4);
    reserve(order_, "bonds: order", count, count / 4);
    index(ids, count);
    const Reordering reordering{order_.data(), rows_ + (first_new ? 2 : 1), rows_ + 1, places_.data() + aliases_,
                                ownership};
    match_rows({table_, ids}, count, first_new.value_or(std::numeric_limits<std::int64_t>::max()), row_ids_.data(),
               rows_, bonds_.rows(state).counts, alias_ids_.data(), aliases_, places_.data() + aliases_, order_.data());
    label(ids, count);
    is_indexed_ = true;
    return reordering;
}

template <class Real>
void BondsById<Real>::keep(int state, const std::int64_t* ids, int count, Datasets& piece) {
    const int width = bonds_.longest().count;
    make_parcel(count, width);
    pack(state, ids, count, width);
    piece["spring_partners"] = table_of(parcel_partners_.data(), count, width);
    piece["spring_lengths"] = table_of(parcel_values_.data(), count, width);
}

template <class Real>
void BondsById<Real>::keep(int state, const std::int64_t* ids, int count, const Datasets& piece) {
    const int width = static_cast<int>(values_in<std::int64_t>(piece, "spring_partners").size() / count);
    make_parcel(count, width);
    copy_table(piece, "spring_partners", count, width, parcel_partners_.data());
    copy_table(piece, "spring_lengths", count, width, parcel_values_.data());
    append(state, ids, count, width);
}

template class BondsById<float>;
template class BondsById<double>;

} // namespace krene
