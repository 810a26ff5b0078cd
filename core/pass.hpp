#pragma once

// A pass computes one record per item from that item's inputs. It is plain data: what it reads, what it writes,
// and functions that are generic over their scalar. Running it is therefore separate from defining it.

#include <krene/core/neighbors/traversal.hpp>

namespace krene {

/// An input: the item's own record in another array.
template <class Record>
struct Own {
    const Record* records;

    explicit Own(const Record* array) : records(array) {}

    template <class Real, class Coefficients, class Self>
    KRENE_INLINE auto operator()(const Block<Real>& block, const Coefficients& /*unused*/,
                                 const Self& /*unused*/) const {
        return block.load(records);
    }
};

struct Anywhere {
    template <class Position>
    KRENE_INLINE bool operator()(const Position& /*position*/) const {
        return true;
    }
};

/// An input: `term(coefficients, pair, self, other)` summed over the item's neighbours. `near(position)` may
/// rule out cheaply that a block has any.
template <class Index, class Record, class Term, class Near = Anywhere>
struct PairSum {
    Index index;
    const Record* others;
    Term term;
    Near near;

    PairSum(const Index& neighbors, const Record* array, const Term& function, const Near& hint = {})
        : index(neighbors), others(array), term(function), near(hint) {}

    template <class Real, class Coefficients, class Self>
    KRENE_INLINE auto operator()(const Block<Real>& block, const Coefficients& coefficients, const Self& self) const {
        const auto bound = [&](const auto& pair, const auto& own, const auto& other) {
            return term(coefficients, pair, own, other);
        };
        using Sum = decltype(sum_pairs(index, block, self, others, bound));
        return near(self.position) ? sum_pairs(index, block, self, others, bound) : zero<Sum>();
    }
};

/// A tuple that device code can unpack.
template <class... Items>
struct Inputs {
    template <class Function, class... Earlier>
    KRENE_INLINE auto apply(const Function& function, const Earlier&... earlier) const {
        return function(earlier...);
    }
};

template <class First, class... Rest>
struct Inputs<First, Rest...> {
    First first;
    Inputs<Rest...> rest;

    explicit Inputs(const First& head, const Rest&... tail) : first(head), rest(tail...) {}

    template <class Function, class... Earlier>
    KRENE_INLINE auto apply(const Function& function, const Earlier&... earlier) const {
        return rest.apply(function, earlier..., first);
    }
};

/// out[i] = finish(coefficients[world], self[i], inputs...).
template <class Coefficients, class Self, class Out, class Finish, class... Input>
struct Pass {
    using Real = ScalarOf<Self>;

    const Coefficients* coefficients;
    const Self* self;
    Out* out;
    Finish finish;
    Inputs<Input...> inputs;

    Pass(const Coefficients* per_world, const Self* read, Out* written, const Finish& function, const Input&... input)
        : coefficients(per_world), self(read), out(written), finish(function), inputs(input...) {}

    /// Stores the block's results, and returns them for a kernel that also reduces them.
    KRENE_INLINE WithScalar<Out, Lanes<Real>> operator()(const Block<Real>& block) const {
        const auto shared = convert<Lanes<Real>>(coefficients[block.world]);
        const auto own = block.load(self);
        const auto result =
            inputs.apply([&](const auto&... input) { return finish(shared, own, input(block, shared, own)...); });
        block.store(out, result);
        return result;
    }
};

} // namespace krene
