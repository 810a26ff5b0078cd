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

/// The states of a particle model, with their ids, and the sort that each step begins with.
template <template <class, int> class Particle, class Real, int D>
class Particles {
public:
    using Record = Particle<Real, D>;
    using Index = NeighborIndex<Real, D>;

    /// The stage has its structure set. If `confined`, a world's order depends on no other world.
    Particles(const Stage& stage, Extent extent, Real radius, bool confined)
        : extent_(extent), search_(stage.neighbors.value(), radius, periodicity_of<Real, D>(stage.domain)) {
        if (confined) {
            search_.confine({}, vec<Real, D>(size_of(stage.domain)));
        }
    }

    /// One shadow serves whichever state is at hand.
    void allocate(int states, bool with_shadow) {
        records_.reset("particles", states, extent_);
        ids_.reset("ids", states, extent_);
        shadow_ = {};
        reserve(shadow_, "shadow of the particles", with_shadow ? extent_.total() : 0);
    }

    /// Sets state 0 to the records that `produce(add)` adds, world after world and in the order of their ids.
    template <class Produce>
    void start(const Produce& produce) {
        const auto records = Kokkos::create_mirror_view(records_[0]);
        const auto ids = Kokkos::create_mirror_view(ids_[0]);
        int next = 0;
        produce([&](const Record& record) {
            records(next) = record;
            ids(next) = next % extent_.per_world;
            ++next;
        });
        Kokkos::deep_copy(records_[0], records);
        Kokkos::deep_copy(ids_[0], ids);
        Kokkos::deep_copy(shadow_, Record{}); // A reversed step leaves every other shadow at zero.
    }

    /// Sorts the particles by where `move(coefficients[world], particle)` takes them. Moving them again on their way
    /// into sorted order is cheaper than storing them twice. `scratch` has room for their positions.
    template <class Move, class Coefficients>
    void sort(Batch::Slots slots, const Move& move, const Coefficients* coefficients, Real* scratch) {
        if (std::min(slots.from, slots.to) < 0 || std::max(slots.from, slots.to) >= records_.depth() ||
            slots.from == slots.to) {
            throw InputError("a step needs two different states among those allocated");
        }
        const Points<Real, D> positions(scratch, extent_.total());
        const Record* records = records_[slots.from].data();
        for_each_block<Real>(
            "positions to sort", extent_, KOKKOS_LAMBDA(const Block<Real>& block) {
                const auto moved = move(convert<Lanes<Real>>(coefficients[block.world]), block.load(records));
                store_points<Real, D>(block, positions, moved.position);
            });
        search_.build(positions, ids_[slots.from], extent_.worlds);
    }

    /// Writes the ids of the next state, after `sort`.
    void carry_ids(Batch::Slots slots) const {
        const int* from = order();
        const std::int64_t* ids = ids_[slots.from].data();
        std::int64_t* sorted = ids_[slots.to].data();
        Kokkos::parallel_for("reorder ids", extent_.total(), KOKKOS_LAMBDA(int i) { sorted[i] = ids[from[i]]; });
    }

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] const NeighborSearch<Real, D>& search() const { return search_; }
    [[nodiscard]] const int* order() const { return search_.order().data(); }
    [[nodiscard]] Field<Record> field(int state) const { return {records_[state].data(), shadow_.data()}; }
    [[nodiscard]] Crowd<Record> crowd(int state) const { return {field(state), ids_[state].data(), extent_}; }

    /// A world's shadow on the host. Once step 0 is reversed, it is in the order of the ids.
    [[nodiscard]] std::vector<Record> shadow_of(int world) const {
        std::vector<Record> shadow(extent_.per_world);
        if (shadow_.size() > 0) {
            copy_from(Kokkos::View<Record*>(shadow_.data() + world * extent_.per_world, shadow.size()), shadow.data());
        }
        return shadow;
    }

private:
    Extent extent_;
    NeighborSearch<Real, D> search_;
    History<Record> records_;
    History<std::int64_t> ids_;
    Kokkos::View<Record*> shadow_;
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
