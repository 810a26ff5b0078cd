#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/device_table.hpp>
#include <krene/core/distributed/subdomain.hpp>
#include <krene/core/error.hpp>
#include <krene/core/history.hpp>
#include <krene/core/neighbors/neighbor_search.hpp>
#include <krene/core/pass.hpp>
#include <krene/core/phases.hpp>
#include <krene/physics/particles/space.hpp>

namespace krene {

/// One rank's particles of one state, in sorted order or nearly so.
template <class Record>
struct Crowd {
    Field<Record> field;
    const std::int64_t* ids;
    Extent extent;
    std::int64_t total; ///< Per world, on all the ranks.
};

/// How far from a particle other ranks need to see it.
template <class Real>
struct EvenReach {
    Real most;

    template <class T, int D>
    KRENE_INLINE T operator()(const Vec<T, D>& /*position*/) const {
        return T(most);
    }
};

/// Which others a particle meets.
struct Neighborhood {
    double radius = 0;
    double usual_count = 0;                  ///< If it is given, the passes of a step share their lists.
    std::optional<std::size_t> list_bytes{}; ///< ListCache's budget.
};

namespace detail {

KRENE_LAUNCHES inline void number_ids(std::int64_t* ids, int size, int per_world, std::int64_t first) {
    Kokkos::parallel_for("number ids", size, KOKKOS_LAMBDA(int i) { ids[i] = first + i % per_world; });
}

} // namespace detail

/// The states of a particle model, with their ids, and the sort that each step begins with. In a batch of one world,
/// a step may also add and remove particles. Among several ranks each holds a Subdomain's, and its capacity grows as
/// they come.
template <template <class, int> class Particle, class Real, int D>
class Particles {
public:
    using Record = Particle<Real, D>;

    /// The stage has its structure set. If `confined`, a world's order depends on no other world.
    Particles(const Stage& stage, std::int64_t most, int worlds, const Neighborhood& neighborhood, bool confined)
        : ranks_(stage.ranks), capacity_{ranks_.are_several() ? 0 : static_cast<int>(most), worlds}, extent_(capacity_),
          neighborhood_(neighborhood), search_(stage.neighbors.value(), Real(neighborhood.radius),
                                               periodicity_of<Real, D>(stage.domain), neighborhood.usual_count) {
        allocate_lists();
        Triple size{};
        std::copy_n(size_of(stage.domain).components, D, size.begin());
        whole_ = Region<Real, D>::of({{}, size}, size, periodicity_of<Real, D>(stage.domain));
        if (ranks_.are_several()) {
            subdomain_.emplace(ranks_, size, whole_.periodicity);
        } else if (confined) {
            search_.confine({}, vec<Real, D>(size));
        }
    }

    /// One shadow serves whichever state is at hand.
    void allocate(int states, bool with_shadow) {
        records_.reset("particles", states, capacity_);
        ids_.reset("ids", states, capacity_);
        counts_.assign(states, 0);
        shadow_ = {};
        reserve(shadow_, "shadow of the particles", with_shadow ? capacity_.total() : 0);
    }

    /// Starts state 0 with `total` particles a world. `produce(ids, add)` adds those with this rank's ids, in order,
    /// one world after another. The first step takes them to their ranks.
    template <class Produce>
    void start(std::int64_t total, const Produce& produce) {
        const Share share = ranks_.share_of(total);
        const int count = counts_[0] = share.size();
        total_ = total;
        make_room(count);
        const Kokkos::View<Record*> records(records_[0].data(), count * capacity_.worlds);
        const auto on_host = Kokkos::create_mirror_view(records);
        int next = 0;
        produce(share, [&](const Record& record) { on_host(next++) = record; });
        Kokkos::deep_copy(records, on_host);
        detail::number_ids(ids_[0].data(), next, count, share.first);
        Kokkos::deep_copy(shadow_, Record{}); // A reversed step leaves every other shadow at zero.
    }

    /// Then come `append` and `keep_only` if need be, `sort`, and unless the step is being reversed `carry_ids` and
    /// at last `end_step`.
    void begin_step(Batch::Slots slots) {
        if (std::min(slots.from, slots.to) < 0 || std::max(slots.from, slots.to) >= records_.depth() ||
            slots.from == slots.to) {
            throw InputError("a step needs two different states among those allocated");
        }
        slots_ = slots;
        extent_.per_world = counts_[slots.from];
        sources_ = extent_.total();
        kept_ = nullptr;
        first_new_id_.reset();
    }

    /// They wait past the end of the earlier state, which therefore stays as it was. Every rank is given them all.
    void append(const std::vector<Record>& more, std::int64_t first_id) {
        first_new_id_ = more.empty() ? std::nullopt : std::optional(first_id);
        if (const Share share = ranks_.share_of(std::ssize(more)); share.size() > 0) {
            make_room(sources_ + share.size());
            copy_to(Kokkos::View<Record*>(records_[slots_.from].data() + sources_, share.size()), &more[share.first]);
            detail::number_ids(ids_[slots_.from].data() + sources_, share.size(), share.size(), first_id + share.first);
            extent_.per_world = sources_ += share.size();
        }
    }

    /// `kept` lists places in the earlier state, and must last the step.
    void keep_only(const int* kept, int count) {
        kept_ = kept;
        extent_.per_world = count;
    }

    /// Sorts the particles by where `move(coefficients[world], source[i])` takes them. Moving them again on their way
    /// into sorted order is cheaper than storing them twice. `scratch` has room for their positions.
    ///
    /// Among several ranks, `source` is the earlier state. It gains migrants and ghosts, and may move in memory.
    template <class Move, class Coefficients, class Reach>
    KRENE_LAUNCHES void sort(const Record* source, const Move& move, const Coefficients* coefficients, Real* scratch,
                             const Reach& reach) {
        const Points<Real, D> positions(scratch, subdomain_ ? 0 : extent_.total());
        Spot<Real, D>* const spots = subdomain_ ? subdomain_->spots(extent_.total()) : nullptr;
        const int* kept = kept_;
        for_each_block<Real>(
            "positions to sort", extent_, KOKKOS_LAMBDA(const Block<Real>& block) {
                const auto record = kept != nullptr ? block.load(source, kept) : block.load(source);
                const auto position = move(convert<Lanes<Real>>(coefficients[block.world]), record).position;
                if (spots != nullptr) {
                    block.store(spots, Spot<Lanes<Real>, D>{position, reach(position)});
                } else {
                    store_points<Real, D>(block, positions, position);
                }
            });
        sort_by(subdomain_ ? exchange(reach.most) : positions);
    }

    void carry_ids() const { permute(ids_[slots_.from].data(), order(), extent_.total(), ids_[slots_.to].data()); }

    /// Gives the ghosts their owners' values, in an array in sorted order.
    template <class Value>
    void refresh(Value* values, Phases& phases) {
        if (subdomain_) {
            phases.time("ghosts", [&] { subdomain_->refresh(Column::of(values)); });
        }
    }

    void end_step(Phases& phases) {
        if (subdomain_) {
            phases.time("ghosts", [&] { subdomain_->drop_ghosts(luggage(slots_.to)); });
            counts_[slots_.to] = subdomain_->ownership().owned;
        }
    }

    /// Saves or loads a single world. `extra(piece, ids, count)` may add to each piece, or take from it.
    template <class Extra>
    void keep(Archive& archive, int state, const Extra& extra) {
        total_ = crowd(state).total;
        archive("particles", total_);
        if (subdomain_) {
            subdomain_->keep(archive);
        }
        archive.is_loading() ? load(archive, state, extra) : save(archive, state, extra);
    }

    void keep(Archive& archive, int state) {
        keep(archive, state, [](const Datasets& /*piece*/, const std::int64_t* /*ids*/, int /*count*/) {});
    }

    [[nodiscard]] const Ranks& ranks() const { return ranks_; }
    [[nodiscard]] const Region<Real, D>& region() const { return subdomain_ ? subdomain_->region() : whole_; }
    [[nodiscard]] Traffic traffic() const { return subdomain_ ? subdomain_->traffic() : Traffic{}; }

    /// Null on one rank.
    [[nodiscard]] Subdomain<Real, D>* subdomain() { return subdomain_ ? &*subdomain_ : nullptr; }

    [[nodiscard]] Extent capacity() const { return capacity_; }

    /// Of the present step: the particles that it ends with and the ghosts, the places that they come from, and which
    /// is whose.
    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] int sources() const { return sources_; }
    [[nodiscard]] const int* order() const { return kept_ != nullptr ? kept_order_.data() : search_.order().data(); }
    [[nodiscard]] std::optional<std::int64_t> first_new_id() const { return first_new_id_; }
    [[nodiscard]] const NeighborSearch<Real, D>& search() const { return search_; }
    [[nodiscard]] Cloud<NeighborIndex<Real, D>> cloud() const {
        return {search_.index(), extent_, {}, lists_.handle()};
    }
    [[nodiscard]] std::size_t list_bytes() const { return lists_.allocated_bytes(); }

    [[nodiscard]] Field<Record> field(int state) const { return {records_[state].data(), shadow_.data()}; }

    [[nodiscard]] Crowd<Record> crowd(int state) const {
        return {
            field(state), ids_[state].data(), {counts_[state], capacity_.worlds}, subdomain_ ? total_ : counts_[state]};
    }

    /// A world's shadow on the host. Once step 0 is reversed, it is in the order of the ids.
    [[nodiscard]] std::vector<Record> shadow_of(int world) const {
        std::vector<Record> shadow(capacity_.per_world);
        if (shadow_.size() > 0) {
            copy_from(Kokkos::View<Record*>(shadow_.data() + world * shadow.size(), shadow.size()), shadow.data());
        }
        return shadow;
    }

    /// Leaves zeros.
    std::vector<Record> take_shadow_of_appended() {
        std::vector<Record> shadow(sources_ - counts_[slots_.from]);
        const Kokkos::View<Record*> part(shadow_.data() + counts_[slots_.from], shadow.size());
        copy_from(part, shadow.data());
        Kokkos::deep_copy(part, Record{});
        return shadow;
    }

private:
    void make_room(int count) {
        if (count > capacity_.per_world) {
            capacity_.per_world = count + count / 8;
            records_.grow(capacity_.per_world);
            ids_.grow(capacity_.per_world);
            allocate_lists();
        }
    }

    void allocate_lists() {
        lists_ = {};
        if (neighborhood_.usual_count > 0) {
            lists_ = {capacity_, neighborhood_.usual_count, neighborhood_.list_bytes};
        }
    }

    [[nodiscard]] Luggage luggage(int state) const { return {Column::of(records_[state].data()), ids_[state].data()}; }

    /// The later state is free yet, and serves to close the gaps that `keep_only` leaves.
    Points<Real, D> exchange(Real most_reach) {
        const int count = extent_.per_world;
        if (const int* kept = std::exchange(kept_, nullptr)) {
            const auto close_gaps = [&](const auto& history) {
                const auto part = Kokkos::make_pair(0, count);
                permute(history[slots_.from].data(), kept, count, history[slots_.to].data());
                Kokkos::deep_copy(Kokkos::subview(history[slots_.from], part),
                                  Kokkos::subview(history[slots_.to], part));
            };
            close_gaps(records_);
            close_gaps(ids_);
        }
        const Points<Real, D> positions = subdomain_->exchange(count, most_reach, [&](int wanted) {
            make_room(wanted);
            return luggage(slots_.from);
        });
        counts_[slots_.from] = subdomain_->ownership().owned;
        extent_.per_world = sources_ = positions.extent_int(0);
        total_ = subdomain_->total();
        return positions;
    }

    void sort_by(const Points<Real, D>& positions) {
        const int size = extent_.total();
        counts_[slots_.to] = extent_.per_world;
        const std::int64_t* ids = ids_[slots_.from].data();
        if (kept_ != nullptr) {
            reserve(kept_ids_, "kept ids", capacity_.total());
            reserve(kept_order_, "kept order", capacity_.total());
            permute(ids, kept_, size, kept_ids_.data());
            ids = kept_ids_.data();
        }
        search_.build(positions, Kokkos::View<const std::int64_t*>(ids, size), extent_.worlds);
        lists_.refresh(search_.index(), extent_);
        if (kept_ != nullptr) {
            permute(kept_, search_.order().data(), size, kept_order_.data());
        }
        if (subdomain_) {
            subdomain_->note_order(order());
        }
    }

    template <class Extra>
    void save(Archive& archive, int state, const Extra& extra) const {
        constexpr int most = 1 << 16;
        for (int first = 0; first < counts_[state]; first += most) {
            const int count = min(counts_[state] - first, most);
            Real* const fields = reinterpret_cast<Real*>(records_[state].data() + first);
            Datasets piece;
            piece["id"] = table_of(ids_[state].data() + first, count, 1);
            piece["state"] = table_of(fields, count, field_count<Record>);
            extra(piece, ids_[state].data() + first, count);
            archive.add_piece(piece);
        }
    }

    template <class Extra>
    void load(const Archive& archive, int state, const Extra& extra) {
        counts_[state] = 0;
        archive.for_each_piece([&](const Datasets& piece) {
            const auto count = static_cast<int>(values_in<std::int64_t>(piece, "id").size());
            const int first = std::exchange(counts_[state], counts_[state] + count);
            require_whole(count > 0, "id");
            make_room(first + count);
            copy_table(piece, "id", count, 1, ids_[state].data() + first);
            copy_table(piece, "state", count, field_count<Record>,
                       reinterpret_cast<Real*>(records_[state].data() + first));
            extra(piece, ids_[state].data() + first, count);
        });
    }

    Ranks ranks_;
    Extent capacity_;
    Extent extent_;
    Region<Real, D> whole_;
    std::optional<Subdomain<Real, D>> subdomain_;
    std::int64_t total_ = 0;
    Neighborhood neighborhood_;
    NeighborSearch<Real, D> search_;
    ListCache<Real> lists_;
    History<Record> records_;
    History<std::int64_t> ids_;
    std::vector<int> counts_; ///< By state, per world.
    Kokkos::View<Record*> shadow_;

    Batch::Slots slots_;
    int sources_ = 0;
    std::optional<std::int64_t> first_new_id_;
    const int* kept_ = nullptr;
    Kokkos::View<std::int64_t*> kept_ids_;
    Kokkos::View<int*> kept_order_;
};

/// The step of a history that a step's record goes to. The last is for steps that keep none.
template <class Record>
int record_slot(const History<Record>& history, Batch::Slots slots) {
    if (slots.record && (*slots.record < 0 || *slots.record >= history.depth() - 1)) {
        throw InputError("a step's record must be among those allocated");
    }
    return slots.record.value_or(history.depth() - 1);
}

} // namespace krene
