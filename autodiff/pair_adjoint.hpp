#pragma once

// The adjoint of a sum over pairs, s_i = sum_j f(x_i, y_j), given the adjoint L_i of each sum:
//
//   x_i gains sum_j L_i . df/dx (x_i, y_j)      y_j gains sum_i L_i . df/dy (x_i, y_j)
//
// Being within a radius is symmetric, so the second is a sum over j's own neighbours, and any other relation supplies
// its transpose. Every item therefore gathers its adjoint and writes it once, with no atomics.

#include <krene/autodiff/reverse.hpp>
#include <krene/core/pass.hpp>

namespace krene::detail {

/// A term may declare `static constexpr int symmetry`: 1 if swapping the pair leaves it as it is, and -1 if that
/// negates it. One evaluation then serves both directions.
template <class Term>
inline constexpr int symmetry_of = 0;

template <class Term>
    requires requires { Term::symmetry; }
inline constexpr int symmetry_of<Term> = Term::symmetry;

/// A sum's adjoint as it is stored, padded to the least that is loaded by neighbour at full speed.
template <class Real, int Fields>
using StoredSeed = Vec<Real, (lane_count<Real> > 1 && Fields < 4 ? 4 : Fields)>;

template <class Sum, class Stored>
KRENE_INLINE Sum unpadded(const Stored& stored) {
    return from_fields<Sum>(vec<ScalarOf<Sum>, field_count<Sum>>(stored));
}

template <class Record, class Real>
KRENE_INLINE void add_to(const Block<Real>& block, Record* shadow, const WithScalar<Record, Lanes<Real>>& gain) {
    if (shadow != nullptr) {
        block.store(shadow,
                    from_fields<WithScalar<Record, Lanes<Real>>>(to_fields(block.load(shadow)) + to_fields(gain)));
    }
}

template <class Record, class Real>
KRENE_INLINE void add_to(const Block<Real>& block, const Shared<Record>& shared,
                         const WithScalar<Record, Lanes<Real>>& gain) {
    if (shared.shadow.values != nullptr) {
        using T = Lanes<Real>;
        const Record sums = map_fields(gain, [&](const T& lanes) { // Most coefficients play no part in a given kernel.
            return any(!(abs(lanes) <= T(0))) ? sum_of_lanes(select(block.active(), lanes, T(0))) : Real(0);
        });
        Record& partial = shared.shadow[block];
        partial = from_fields<Record>(to_fields(partial) + to_fields(sums));
    }
}

/// The pair as a function of the item's position. Its offset moves one for one with it, so it shares its node.
template <class T, int D>
KRENE_INLINE Pair<Reverse<T>, D> moving_with(const Pair<T, D>& pair, Vec<Reverse<T>, D> position) {
    KRENE_UNROLL
    for (int a = 0; a < D; ++a) {
        position[a].value = pair.offset[a];
    }
    return {position, norm_squared(position)};
}

template <class T, int D>
KRENE_INLINE Pair<T, D> swapped(const Pair<T, D>& pair) {
    return {T(-1) * pair.offset, pair.distance_squared};
}

/// The types that a pass's sum works with.
template <class PassType, class Input>
struct SumTypes {
    using Real = typename PassType::Real;
    using T = Lanes<Real>;
    using Coefficients = WithScalar<std::remove_pointer_t<decltype(PassType::coefficients.values)>, T>;
    using Self = WithScalar<std::remove_pointer_t<decltype(PassType::self.values)>, T>;
    using Sum =
        decltype(std::declval<PassType>().evaluate(std::declval<Input>(), Block<Real>{}, Coefficients{}, Self{}));
    using Seed = StoredSeed<Real, field_count<Sum>>;
};

/// Whether a sum's items are each other's neighbours, so that one sweep can serve both ends of each pair.
template <class PassType, class Input>
inline constexpr bool is_mutual =
    !requires(Input input) { input.cloud; } && !requires(PassType pass) { pass.cloud.index.transposed(); };

template <class Index>
KRENE_INLINE auto transposed(const Index& index) {
    if constexpr (requires { index.transposed(); }) {
        return index.transposed();
    } else {
        return index;
    }
}

/// What the pass's own items and its coefficients gain.
template <class PassType, class Input>
struct GainOfItems {
    using Types = SumTypes<PassType, Input>;
    using Real = typename Types::Real;
    using T = Lanes<Real>;
    using Sum = typename Types::Sum;
    using Self = typename Types::Self;
    using Coefficients = typename Types::Coefficients;
    using Gain = Vec<T, field_count<Self> + field_count<Coefficients>>;

    static constexpr bool mutual = is_mutual<PassType, Input>;
    static constexpr int symmetry = mutual ? symmetry_of<decltype(Input::term)> : 0;

    PassType pass;
    Input input;
    const typename Types::Seed* seeds;

    template <class Neighbor>
    [[nodiscard]] KRENE_INLINE Gain from_one(const Neighbor& neighbor, const Coefficients& coefficients,
                                             const Self& item, const Sum& own_seed) const {
        const auto other_values = neighbor(pass.field_of(input).values);
        Tape<T> tape;
        const auto self = variables(tape, item);
        const auto shared = variables(tape, coefficients);
        const auto other = convert<Reverse<T>>(other_values);
        const auto pair = moving_with(pair_between(pass.cloud.index.periodicity, item.position, other_values.position),
                                      self.position);
        const auto term = input.term(shared, pair, self, other);
        if constexpr (symmetry != 0) {
            const auto other_seed = to_fields(unpadded<Sum>(neighbor(seeds)));
            seed(tape, term, from_fields<Sum>(to_fields(own_seed) + T(symmetry) * other_seed));
        } else {
            seed(tape, term, own_seed);
            if constexpr (mutual) {
                seed(tape, input.term(convert<Reverse<T>>(coefficients), swapped(pair), other, self),
                     unpadded<Sum>(neighbor(seeds)));
            }
        }
        tape.sweep();
        return joined(to_fields(adjoints_of(tape, self)), to_fields(adjoints_of(tape, shared)));
    }

    KRENE_INLINE void operator()(const Block<Real>& block) const {
        const Self item = block.load(pass.self.values);
        const auto& others = pass.cloud_of(input);
        if (!others.near(item.position)) {
            return;
        }
        const Coefficients coefficients = convert<T>(pass.coefficients.values[block.world]);
        const Sum own_seed = unpadded<Sum>(block.load(seeds));
        const Gain gain = fold_neighbors<Gain>(
            others.index, block, item.position, pass.field_of(input).values,
            [&](const auto& neighbor) { return from_one(neighbor, coefficients, item, own_seed); },
            pass.lists_of(input));
        add_to(block, pass.self.shadow, unpadded<Self>(gain));
        // Under a symmetry each pair has been met from both ends, with both ends' seeds.
        const auto shared = to_fields(unpadded<Coefficients>(&gain[field_count<Self>]));
        add_to(block, pass.coefficients, from_fields<Coefficients>(T(symmetry != 0 ? 0.5F : 1.0F) * shared));
    }
};

/// What the neighbours gain in any other sum, each from the pass's items that count it.
template <class PassType, class Input>
struct GainOfOthers {
    using Types = SumTypes<PassType, Input>;
    using Real = typename Types::Real;
    using T = Lanes<Real>;

    PassType pass;
    Input input;
    const typename Types::Seed* seeds;

    KRENE_INLINE void operator()(const Block<Real>& block) const {
        const auto item = block.load(pass.field_of(input).values);
        if (!pass.cloud.near(item.position)) {
            return;
        }
        const auto coefficients = convert<T>(pass.coefficients.values[block.world]);
        const auto from_one = [&](const auto& neighbor) {
            const auto summing = neighbor(pass.self.values);
            Tape<T> tape;
            const auto other = variables(tape, item);
            const auto pair = moving_with(pair_between(pass.cloud.index.periodicity, item.position, summing.position),
                                          other.position);
            seed(tape,
                 input.term(convert<Reverse<T>>(coefficients), swapped(pair), convert<Reverse<T>>(summing), other),
                 unpadded<typename Types::Sum>(neighbor(seeds)));
            tape.sweep();
            return adjoints_of(tape, other);
        };
        add_to(block, pass.field_of(input).shadow,
               fold_neighbors<std::remove_const_t<decltype(item)>>(transposed(pass.cloud.index), block, item.position,
                                                                   pass.self.values, from_one));
    }
};

} // namespace krene::detail
