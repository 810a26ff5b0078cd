#pragma once

// What a pass costs, from the same description that runs it. Pairs are counted in its index, and operations by running
// its functions on a scalar that counts.

#include <krene/core/math/counted.hpp>
#include <krene/core/neighbors/bonds.hpp>
#include <krene/core/phases.hpp>

namespace krene {

namespace detail {

template <class Index, class Real, int D>
KRENE_INLINE int count_neighbors(const Index& index, int world, int /*item*/, const Vec<Real, D>& position) {
    int count = 0;
    for_each_neighbor(index, world, position, [&](int /*other*/) { ++count; });
    return count;
}

template <class Real, int D>
KRENE_INLINE int count_neighbors(const ListIndex<Real, D>& index, int /*world*/, int item,
                                 const Vec<Real, D>& /*position*/) {
    return index.rows.starts[item + 1] - index.rows.starts[item];
}

/// A cost as kernels add it up.
struct Tally : Cost {
    KRENE_INLINE void join(const Tally& other) {
        pairs += other.pairs;
        operations += other.operations;
        bytes += other.bytes;
        gathered_bytes += other.gathered_bytes;
    }

    KRENE_INLINE void add_pairs(std::int64_t count, int operations_each, std::size_t bytes_each) {
        pairs += count;
        operations += count * operations_each;
        gathered_bytes += count * static_cast<std::int64_t>(bytes_each);
    }
};

template <class PassType>
struct CostOfItem {
    using Real = typename PassType::Real;

    PassType pass;

    /// A term has no branches, so any neighbour costs what a record of zeros does.
    template <class Input, class Coefficients, class Self>
    KRENE_INLINE auto evaluate(const Input& input, int item, const Coefficients& shared, const Self& self,
                               int& operations, Tally& tally) const {
        if constexpr (requires { input.term; }) {
            using Other = std::remove_pointer_t<decltype(pass.field_of(input).values)>;
            const auto& others = pass.cloud_of(input);
            const int before = operations;
            const auto other = counting(zero<Other>(), operations);
            const auto term =
                input.term(shared, pair_between(others.index.periodicity, self.position, other.position), self, other);
            if (others.extent.per_world > 0) {
                const int world = item / pass.cloud.extent.per_world;
                tally.add_pairs(count_neighbors(others.index, world, item, values_of(self.position)),
                                operations - before + field_count<decltype(term)>, sizeof(Other));
            }
            operations = before;
            return counting(values_of(term), operations);
        } else {
            tally.bytes += sizeof(*input.field.values);
            return counting(input.field.values[item], operations);
        }
    }

    KRENE_INLINE void operator()(int item, Tally& tally) const {
        int operations = 0;
        const auto shared = convert<Counted<Real>>(pass.coefficients.values[item / pass.cloud.extent.per_world]);
        const auto self = counting(pass.self.values[pass.order != nullptr ? pass.order[item] : item], operations);
        pass.inputs.apply([&](const auto&... input) {
            return pass.finish(shared, self, evaluate(input, item, shared, self, operations, tally)...);
        });
        tally.operations += operations;
        tally.bytes += sizeof(*pass.self.values) + sizeof(*pass.out.values) + (pass.order != nullptr ? sizeof(int) : 0);
    }
};

template <class Real, int D, class Record, class Coefficients, class Term>
struct CostOfItem<BondPass<Real, D, Record, Coefficients, Term>> {
    BondPass<Real, D, Record, Coefficients, Term> pass;

    /// Each bond's partner and value are read from one state and written to the next.
    KRENE_INLINE void operator()(int item, Tally& tally) const {
        int operations = 0;
        const auto position = counting(pass.self.values[item].position, operations);
        pass.term(convert<Counted<Real>>(pass.coefficients.values[item / pass.extent.per_world]),
                  pair_between(pass.periodicity, position, position), counting(Real(0), operations));
        const int bonds = pass.rows.counts[item];
        tally.add_pairs(bonds, operations + D, sizeof(Record));
        tally.bytes += sizeof(Record) + sizeof(Vec<Real, D>) + 2 * (sizeof(int) + sizeof(Real)) * bonds;
    }
};

} // namespace detail

/// Of a Pass or a BondPass over so many items.
template <class PassType>
Cost cost_of(const PassType& pass, Extent extent) {
    detail::Tally tally{};
    Kokkos::parallel_reduce("cost of a pass", extent.total(), detail::CostOfItem<PassType>{pass},
                            Joined<detail::Tally>(tally));
    return static_cast<const Cost&>(tally);
}

/// Runs each pass as a phase of its name.
template <class... Passes>
void run_in_phases(Phases& phases, const Passes&... passes) {
    const auto run_one = [&](const auto& pass) {
        phases.note_cost(pass.name, [&] { return cost_of(pass, pass.cloud.extent); });
        phases.time(pass.name, [&] { run(pass); });
    };
    (run_one(passes), ...);
}

} // namespace krene
