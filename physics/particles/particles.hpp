#pragma once

#include <krene/core/batch.hpp>
#include <krene/core/error.hpp>
#include <krene/core/history.hpp>
#include <krene/core/neighbors/neighbor_search.hpp>
#include <krene/core/pass.hpp>
#include <krene/physics/particles/space.hpp>

namespace krene {

/// The particles of one state, in sorted order.
template <class Record>
struct Crowd {
    Field<Record> field;
    const std::int64_t* ids;
    Extent extent;
};

namespace detail {

inline void number_ids(std::int64_t* ids, int size, int per_world, std::int64_t first) {
    Kokkos::parallel_for("number ids", size, KOKKOS_LAMBDA(int i) { ids[i] = first + i % per_world; });
}

template <class Value>
void permute(const Value* values, const int* order, int size, Value* result) {
    Kokkos::parallel_for("reorder", size, KOKKOS_LAMBDA(int i) { result[i] = values[order[i]]; });
}

} // namespace detail

/// The states of a particle model, with their ids, and the sort that each step begins with. In a batch of one world,
/// a step may also add and remove particles.
template <template <class, int> class Particle, class Real, int D>
class Particles {
public:
    using Record = Particle<Real, D>;

    /// The stage has its structure set. If `confined`, a world's order depends on no other world.
    Particles(const Stage& stage, Extent capacity, Real radius, bool confined)
        : capacity_(capacity), extent_(capacity),
          search_(stage.neighbors.value(), radius, periodicity_of<Real, D>(stage.domain)) {
        if (confined) {
            search_.confine({}, vec<Real, D>(size_of(stage.domain)));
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

    /// Sets state 0 to the records that `produce(add)` adds: `count` a world, in the order of their ids.
    template <class Produce>
    void start(int count, const Produce& produce) {
        counts_[0] = count;
        const Kokkos::View<Record*> records(records_[0].data(), count * capacity_.worlds);
        const auto on_host = Kokkos::create_mirror_view(records);
        int next = 0;
        produce([&](const Record& record) { on_host(next++) = record; });
        Kokkos::deep_copy(records, on_host);
        detail::number_ids(ids_[0].data(), next, count, 0);
        Kokkos::deep_copy(shadow_, Record{}); // A reversed step leaves every other shadow at zero.
    }

    /// Then come `append` and `keep_only` if need be, `sort`, and unless the step is being reversed `carry_ids`.
    void begin_step(Batch::Slots slots) {
        if (std::min(slots.from, slots.to) < 0 || std::max(slots.from, slots.to) >= records_.depth() ||
            slots.from == slots.to) {
            throw InputError("a step needs two different states among those allocated");
        }
        slots_ = slots;
        extent_.per_world = counts_[slots.from];
        sources_ = extent_.total();
        kept_ = nullptr;
    }

    /// They wait past the end of the earlier state, which therefore stays as it was.
    void append(const std::vector<Record>& more, std::int64_t first_id) {
        if (const auto count = static_cast<int>(more.size()); count > 0) {
            copy_to(Kokkos::View<Record*>(records_[slots_.from].data() + sources_, count), more.data());
            detail::number_ids(ids_[slots_.from].data() + sources_, count, count, first_id);
            extent_.per_world = sources_ += count;
        }
    }

    /// `kept` lists places in the earlier state, and must last the step.
    void keep_only(const int* kept, int count) {
        kept_ = kept;
        extent_.per_world = count;
    }

    /// Sorts the particles by where `move(coefficients[world], source[i])` takes them. Moving them again on their way
    /// into sorted order is cheaper than storing them twice. `scratch` has room for their positions.
    template <class Move, class Coefficients>
    void sort(const Record* source, const Move& move, const Coefficients* coefficients, Real* scratch) {
        const int size = extent_.total();
        const Points<Real, D> positions(scratch, size);
        const int* kept = kept_;
        for_each_block<Real>(
            "positions to sort", extent_, KOKKOS_LAMBDA(const Block<Real>& block) {
                const auto record = kept != nullptr ? block.load(source, kept) : block.load(source);
                store_points<Real, D>(block, positions,
                                      move(convert<Lanes<Real>>(coefficients[block.world]), record).position);
            });
        counts_[slots_.to] = extent_.per_world;
        const std::int64_t* ids = ids_[slots_.from].data();
        if (kept != nullptr) {
            reserve(kept_ids_, "kept ids", capacity_.total());
            reserve(kept_order_, "kept order", capacity_.total());
            detail::permute(ids, kept, size, kept_ids_.data());
            ids = kept_ids_.data();
        }
        search_.build(positions, Kokkos::View<const std::int64_t*>(ids, size), extent_.worlds);
        if (kept != nullptr) {
            detail::permute(kept, search_.order().data(), size, kept_order_.data());
        }
    }

    void carry_ids() const {
        detail::permute(ids_[slots_.from].data(), order(), extent_.total(), ids_[slots_.to].data());
    }

    [[nodiscard]] Extent capacity() const { return capacity_; }

    /// Of the present step: the particles that it ends with, the places that they come from, and which is whose.
    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] int sources() const { return sources_; }
    [[nodiscard]] const int* order() const { return kept_ != nullptr ? kept_order_.data() : search_.order().data(); }
    [[nodiscard]] const NeighborSearch<Real, D>& search() const { return search_; }

    [[nodiscard]] Field<Record> field(int state) const { return {records_[state].data(), shadow_.data()}; }

    [[nodiscard]] Crowd<Record> crowd(int state) const {
        return {field(state), ids_[state].data(), {counts_[state], capacity_.worlds}};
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
    Extent capacity_;
    Extent extent_;
    NeighborSearch<Real, D> search_;
    History<Record> records_;
    History<std::int64_t> ids_;
    std::vector<int> counts_; ///< By state, per world.
    Kokkos::View<Record*> shadow_;

    Batch::Slots slots_;
    int sources_ = 0;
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
