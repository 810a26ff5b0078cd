#pragma once

// Pairs that outlast a step, each with one real of its own, such as a spring's rest length. Both ends hold a copy in
// their rows and change it in the same way, so a particle reads and writes only its own row.

#include <krene/core/batch.hpp>
#include <krene/core/distributed/ownership.hpp>
#include <krene/core/pass.hpp>

namespace krene {

/// The rows of one state, in its sorted order. A row is padded to whole packs by bonds of a particle to itself.
template <class Real>
struct BondRows {
    int* counts = nullptr;
    int* partners = nullptr;
    Real* values = nullptr;
    int stride = 0;

    [[nodiscard]] KRENE_INLINE std::ptrdiff_t first(int item) const { return std::ptrdiff_t{item} * stride; }
};

/// When bonds form and go.
template <class Real>
struct Bonding {
    Real slack;          ///< The value of a new bond. One whose value is no less than this goes.
    Real newborn;        ///< The value of a bond of a new particle, which forms with all within the index's radius.
    const Real* capture; ///< By world: within this distance, any other pair forms one.
    bool any_capture;
};

/// How a step reorders the particles.
struct Reordering {
    const int* order;                   ///< For each sorted particle, its place before.
    int places;                         ///< How many there were, those removed included.
    int first_new;                      ///< Particles from this place on are new.
    const int* sorted_places = nullptr; ///< For each place before, the sorted one or -1, if `order` does not tell.
    Ownership ownership{};              ///< Ghosts get no bonds of their own.
};

/// The most bonds in a row, and the greatest length of one.
template <class Real>
struct Longest {
    int count = 0;
    Real distance_squared = 0;

    KRENE_INLINE void join(const Longest& other) {
        count = max(count, other.count);
        distance_squared = max(distance_squared, other.distance_squared);
    }
};

/// Leaves rewired bonds as they are.
struct Untouched {
    template <class Real>
    KRENE_INLINE Real operator()(const BondRows<Real>& /*rows*/, const Block<Real>& /*block*/) const {
        return 0;
    }
};

/// The bonds of every state. It exists for float and double.
template <class Real>
class Bonds {
public:
    Bonds(Extent capacity, double usual_count);

    void allocate(int states, bool with_shadow);

    /// Per particle and state.
    static std::int64_t bytes_each(double usual_count);

    /// Empties state 0 and the shadow.
    void start();

    /// Carries bonds into the next state's order, drops those that are slack or have lost an end, and forms new ones.
    /// Rows grow as they must. Throws RunError if one would pass a thousand bonds. `then(rows, block)` gets each
    /// block's new rows while they are in the cache, and again if the rows have had to grow. It returns the square of
    /// their greatest length.
    template <class Index, class Record, class Then>
    void rewire(Batch::Slots slots, const Reordering& reordering, const Cloud<Index>& cloud, const Record* records,
                const Bonding<Real>& bonding, const Then& then);

    [[nodiscard]] BondRows<Real> rows(int state) const;

    /// Of the state that was last rewired.
    [[nodiscard]] Longest<Real>& longest() { return longest_; }

    /// Keeps the rows that there are. Only a single world can gain rows.
    void make_room(int rows, int row_length);

    /// Laid out like the values of the state at hand. Both copies of a bond hold its whole derivative.
    [[nodiscard]] Real* shadow() const { return shadow_.data(); }

    /// Takes the shadow back over the last `rewire`.
    void reverse_rewiring(Batch::Slots slots, const Reordering& reordering, Real slack);

private:
    const int* sorted_places(const Reordering& reordering, int count);
    void reserve_shadows();
    void widen(int wanted);

    Extent capacity_;
    int stride_;
    Longest<Real> longest_;
    Kokkos::View<int**, Kokkos::LayoutRight> counts_;
    Kokkos::View<int***, Kokkos::LayoutRight> partners_;
    Kokkos::View<Real***, Kokkos::LayoutRight> values_;
    Kokkos::View<int*> places_; ///< For each particle's place before, its sorted one, or -1.
    Kokkos::View<Real*> shadow_;
    Kokkos::View<Real*> spare_shadow_;
};

namespace detail {

template <class Real, class Index, class Record, class Then>
struct Rewirer {
    using T = Lanes<Real>;
    static constexpr int D = Index::dimensions;
    static constexpr int width = lane_count<Real>;

    BondRows<Real> from;
    BondRows<Real> to;
    Reordering reordering;
    const int* places;
    Cloud<Index> cloud;
    const Record* records;
    Bonding<Real> bonding;
    Then then;

    /// Searching each particle's neighbours for those that it lacks would cost more than the bonds themselves. Most
    /// lack none, which a count of the close neighbours and of the close bonds shows.
    KRENE_INLINE void operator()(const Block<Real>& block, Longest<Real>& longest) const {
        const bool any_new = reordering.first_new < reordering.places;
        const bool may_form = any_new || bonding.any_capture;
        const Real close = square(any_new ? cloud.index.radius : bonding.capture[block.world]);
        Real neighbors[width] = {};
        if (may_form) {
            const auto count_close = [&](const Pair<T, D>& pair, const auto& /*self*/, const auto& /*other*/) {
                return select(pair.distance_squared < T(close), T(1), T(0));
            };
            store_lanes(neighbors,
                        sum_pairs(cloud.index, block, block.load(records), records, count_close, cloud.lists));
        }
        int counts[width];
        for (int lane = 0; lane < block.count; ++lane) {
            counts[lane] = reordering.ownership.is_ghost(block.first + lane) ? -1 : carry(block.first + lane);
        }
        for (int lane = 0; lane < block.count; ++lane) {
            const int item = block.first + lane;
            int count = counts[lane];
            if (count < 0) {
                count = 0;
            } else if (may_form && Real(count_within(item, count, close) + 1) < neighbors[lane]) {
                count = form(block.world, item, count);
                pad(item, min(count, to.stride - width));
            }
            to.counts[item] = min(count, to.stride - width);
            longest.count = max(longest.count, count);
        }
        longest.distance_squared = max(longest.distance_squared, then(to, block));
    }

    /// Most rows lose nothing, and are copied in whole packs with their padding.
    KRENE_INLINE int carry(int item) const {
        const int place = reordering.order[item];
        const int size = place < reordering.first_new ? from.counts[place] : 0;
        const int* __restrict__ partners = from.partners + from.first(place);
        const Real* values = from.values + from.first(place);
        int* __restrict__ const new_partners = to.partners + to.first(item);
        Real* const new_values = to.values + to.first(item);
        const int ahead = reordering.order[min(item + 6, cloud.extent.total() - 1)];
        prefetch(from.partners + from.first(ahead), 0, 2 * width * sizeof(int));
        prefetch(from.values + from.first(ahead), 0, 2 * sizeof(T));
        int taut = 0;
        int signs = 0;
        for (int first = 0; first < size; first += width) {
            for (int k = first; k < first + width; ++k) {
                signs |= new_partners[k] = places[partners[k]];
            }
            const T lengths = load_lanes(values + first);
            store_lanes(new_values + first, lengths);
            taut += count(lengths < T(bonding.slack));
        }
        if (taut == size && signs >= 0) {
            return size;
        }
        int kept = 0;
        for (int k = 0; k < size; ++k) {
            if (new_partners[k] >= 0 && values[k] < bonding.slack) {
                new_partners[kept] = new_partners[k];
                new_values[kept++] = values[k];
            }
        }
        pad(item, kept);
        return kept;
    }

    KRENE_INLINE void pad(int item, int count) const {
        int* const partners = to.partners + to.first(item) + count;
        for (int k = 0; k < width; ++k) {
            partners[k] = item;
        }
        store_lanes(to.values + to.first(item) + count, T(bonding.slack));
    }

    KRENE_INLINE int count_within(int item, int size, Real close) const {
        const int* partners = to.partners + to.first(item);
        int found = 0;
        for (int first = 0; first < size; first += width) {
            const auto other = gather(records, [&](int lane) { return partners[first + lane]; });
            const auto pair = pair_between(cloud.index.periodicity, vec<T, D>(records[item].position), other.position);
            found += count(pair.distance_squared < T(close) && lane_numbers<Real>() < T(Real(size - first)));
        }
        return found;
    }

    /// Counts on past the end of a full row.
    KRENE_OUT_OF_LINE int form(int world, int item, int carried) const {
        int* const partners = to.partners + to.first(item);
        const auto is_new = [&](int particle) { return reordering.order[particle] >= reordering.first_new; };
        Index index = cloud.index;
        index.set_radius(reordering.first_new < reordering.places ? index.radius : bonding.capture[world]);
        int count = carried;
        for_each_neighbor(index, world, records[item].position, [&](int other) {
            int known = other == item ? 1 : 0;
            for (int k = 0; k < carried; ++k) {
                known |= partners[k] == other ? 1 : 0;
            }
            if (known != 0) {
                return;
            }
            const bool newborn = is_new(item) || is_new(other);
            if (newborn ||
                pair_between(index.periodicity, records[item].position, records[other].position).distance_squared <
                    square(bonding.capture[world])) {
                const int at = min(count++, to.stride - 1);
                partners[at] = other;
                to.values[to.first(item) + at] = newborn ? bonding.newborn : bonding.slack;
            }
        });
        return count;
    }
};

} // namespace detail

template <class Real>
template <class Index, class Record, class Then>
void Bonds<Real>::rewire(Batch::Slots slots, const Reordering& reordering, const Cloud<Index>& cloud,
                         const Record* records, const Bonding<Real>& bonding, const Then& then) {
    using Rewirer = detail::Rewirer<Real, Index, Record, Then>;
    const int* places = sorted_places(reordering, cloud.extent.total());
    for (;;) {
        const Rewirer rewirer{rows(slots.from), rows(slots.to), reordering, places, cloud, records, bonding, then};
        longest_ = reduce_blocks<Real, Longest<Real>>("bonds: rewire", cloud.extent, rewirer);
        if (longest_.count + lane_count<Real> <= stride_) {
            return;
        }
        widen(longest_.count);
    }
}

/// What a bond's term returns.
template <class T, int D>
struct BondEffect {
    Vec<T, D> force; ///< Odd in the pair.
    T value;         ///< The bond's next.
};

/// Sums the forces of `term(coefficients, pair, value)` over each item's bonds, and replaces their values. A lane takes
/// a bond, not an item, so rows are read and written in whole packs.
template <class Real, int D, class Record, class Coefficients, class Term>
struct BondPass {
    using T = Lanes<Real>;

    const char* name;
    Extent extent;
    Periodicity<Real, D> periodicity;
    BondRows<Real> rows;
    Shared<Coefficients> coefficients;
    Field<Record> self;
    Field<Vec<Real, D>> forces;
    Term term;

    /// Calls `visit(at, neighbor, pair)` for each pack of an item's bonds. `neighbor(records)` loads the partners'.
    template <class Visit>
    KRENE_INLINE void for_each_pack(int item, const Visit& visit) const {
        const auto position = vec<T, D>(self.values[item].position);
        const std::ptrdiff_t last = rows.first(item) + rows.counts[item];
        for (std::ptrdiff_t at = rows.first(item); at < last; at += lane_count<Real>) {
            const int* partners = rows.partners + at;
            const auto neighbor = [&](const auto* records) {
                return gather(records, [&](int lane) { return partners[lane]; });
            };
            visit(at, neighbor, pair_between(periodicity, position, neighbor(self.values).position));
        }
    }

    /// As `Bonds::rewire` calls it. The padding stays slack, so that the next step can count the taut bonds by the
    /// pack.
    KRENE_FLATTEN Real operator()(const BondRows<Real>& fresh, const Block<Real>& block) const {
        const auto shared = convert<T>(coefficients.values[block.world]);
        BondPass local = *this; // Which the stores cannot alias.
        local.rows = fresh;
        T longest(0);
        for (int item = block.first; item < block.first + block.count; ++item) {
            auto force = Vec<T, D>::filled(0);
            const std::ptrdiff_t end = fresh.first(item) + fresh.counts[item];
            local.for_each_pack(item, [&](std::ptrdiff_t at, const auto& /*neighbor*/, const Pair<T, D>& pair) {
                const T value = load_lanes(fresh.values + at);
                const BondEffect<T, D> effect = local.term(shared, pair, value);
                force += effect.force;
                longest = max(longest, pair.distance_squared);
                store_lanes(fresh.values + at,
                            select(lane_numbers<Real>() < T(Real(static_cast<int>(end - at))), effect.value, value));
            });
            local.forces.values[item] = map_fields(force, [](const T& lanes) { return sum_of_lanes(lanes); });
        }
        return greatest_lane(longest);
    }
};

} // namespace krene
