#pragma once

#include <krene/autodiff/pair_adjoint.hpp>

#include <span>
#include <vector>

namespace krene {

/// For each world, the sum over its items of `quantity(record)`, which is a Vec of N. It knows of no other rank.
template <class Real, int N>
class Totals {
public:
    using Total = Vec<double, N>;

    /// `extent` has the most items that it is likely to meet.
    explicit Totals(Extent extent) : sums_("totals", blocks_of<Real>(extent)), seeds_("totals: seeds", extent.worlds) {}

    template <class Record, class Quantity>
    KRENE_LAUNCHES std::vector<Total> sum(Extent extent, const Record* records, const Quantity& quantity) {
        const auto partials = sums_.partials_for(blocks_of<Real>(extent));
        for_each_block<Real>(
            "totals", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
                const Vec<Lanes<Real>, N> values = quantity(block.load(records));
                for (int n = 0; n < N; ++n) {
                    partials[block][n] = sum_of_lanes(select(block.active(), values[n], Lanes<Real>(0)));
                }
            });
        return sums_.collect();
    }

    /// Adds to the items' shadow, given the derivative by each world's sum.
    template <class Record, class Quantity>
    KRENE_LAUNCHES void reverse(Extent extent, Field<Record> field, const Quantity& quantity,
                                std::span<const Total> by_sums) {
        copy_to(seeds_, by_sums.data());
        const Total* seeds = seeds_.data();
        for_each_block<Real>(
            "totals: adjoint", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
                const auto by_sum = vec<Lanes<Real>, N>(vec<Real, N>(seeds[block.world]));
                detail::add_to(block, field.shadow, pull_back(quantity, block.load(field.values), by_sum));
            });
    }

private:
    PerWorld<Total, Add> sums_;
    Kokkos::View<Total*> seeds_;
};

} // namespace krene
