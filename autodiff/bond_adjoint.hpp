#pragma once

#include <krene/autodiff/pair_adjoint.hpp>
#include <krene/core/neighbors/bonds.hpp>

namespace krene {

namespace detail {

/// Each end evaluates the whole bond, with the seeds of both, and so gathers all that it gains.
template <class Real, int D, class Record, class Coefficients, class Term>
struct GainOfBonds {
    using T = Lanes<Real>;

    BondPass<Real, D, Record, Coefficients, Term> pass;
    Real* by_values;

    KRENE_FLATTEN void operator()(const Block<Real>& block) const {
        const auto coefficients = convert<T>(pass.coefficients.values[block.world]);
        auto by_coefficients = Vec<T, field_count<Coefficients>>::filled(0);
        for (int item = block.first; item < block.first + block.count; ++item) {
            auto by_position = Vec<T, D>::filled(0);
            pass.for_each_pack(item, [&](std::ptrdiff_t at, const auto& neighbor, const Pair<T, D>& pair) {
                Tape<T> tape;
                const auto shared = variables(tape, coefficients);
                const auto offset = variables(tape, pair.offset);
                const auto value = variables(tape, load_lanes(pass.rows.values + at));
                const Vec<T, D> by_force = vec<T, D>(pass.forces.shadow[item]) - neighbor(pass.forces.shadow);
                seed(tape, pass.term(shared, moving_with(pair, offset), value),
                     BondEffect<T, D>{by_force, load_lanes(by_values + at)});
                tape.sweep();
                by_position += adjoints_of(tape, offset);
                by_coefficients += to_fields(adjoints_of(tape, shared));
                store_lanes(by_values + at, adjoints_of(tape, value));
            });
            pass.self.shadow[item].position +=
                map_fields(by_position, [](const T& lanes) { return sum_of_lanes(lanes); });
        }
        const auto halves = map_fields(by_coefficients, [](const T& lanes) { return sum_of_lanes(lanes) / 2; });
        Add{}(pass.coefficients.shadow[block], from_fields<Coefficients>(halves));
    }
};

} // namespace detail

/// The adjoint of a pass over bonds, whose rows must hold their values from before it. `by_values` is their shadow.
template <class Real, int D, class Record, class Coefficients, class Term>
void reverse_bonds(const BondPass<Real, D, Record, Coefficients, Term>& pass, Real* by_values) {
    for_each_block<Real>(pass.name, pass.extent,
                         detail::GainOfBonds<Real, D, Record, Coefficients, Term>{pass, by_values});
    Kokkos::deep_copy(Kokkos::View<Vec<Real, D>*>(pass.forces.shadow, pass.extent.total()), Vec<Real, D>{});
}

} // namespace krene
