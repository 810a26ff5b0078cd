#pragma once

// A pass computes one record per item from that item's inputs. It is plain data: what it reads, what it writes,
// and functions that are generic over their scalar. `run` below executes it, and autodiff/ derives its adjoint and
// its tangent from the same description.

#include <krene/core/neighbors/traversal.hpp>
#include <krene/core/per_world.hpp>

namespace krene {

/// An array of records. The shadow holds their derivatives, and is null for an array that is constant.
template <class Record>
struct Field {
    Record* values = nullptr;
    Record* shadow = nullptr;
};

/// One record per world. Each block of an adjoint has a shadow record of its own, and a PerWorld adds those up.
template <class Record>
struct Shared {
    const Record* values = nullptr;
    typename PerWorld<Record, Add>::Partials shadow{};

    explicit Shared(const Record* per_world) : values(per_world) {}
    Shared(const Record* per_world, const PerWorld<Record, Add>& sums) : values(per_world), shadow(sums.partials()) {}
};

struct Anywhere {
    template <class Position>
    KRENE_INLINE bool operator()(const Position& /*position*/) const {
        return true;
    }
};

/// Items in the sorted order of an index. `near(position)` may rule out cheaply that a block has neighbours in it.
template <class Index, class Near = Anywhere>
struct Cloud {
    Index index;
    Extent extent;
    Near near{};
    typename ListCache<typename Index::Real>::Handle lists{};
};

/// An input: the item's own record in another array.
template <class Record>
struct Own {
    Field<Record> field;

    explicit Own(Field<Record> records) : field(records) {}
};

/// A sum that its adjoint will work out again. The alternative is room to keep it in, a real per item and field.
struct NotKept {};

/// An input: `term(coefficients, pair, self, other)` summed over the item's neighbours among the pass's own items.
template <class Term, class Kept = NotKept>
struct Mutual {
    Term term;
    Kept kept;

    explicit Mutual(const Term& function, Kept room = {}) : term(function), kept(room) {}
};

/// An input: the same over its neighbours in another cloud.
template <class Others, class Record, class Term, class Kept = NotKept>
struct Across {
    Others cloud;
    Field<Record> field;
    Term term;
    Kept kept;

    Across(const Others& others, Field<Record> records, const Term& function, Kept room = {})
        : cloud(others), field(records), term(function), kept(room) {}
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

/// out[i] = finish(coefficients[world], self[i], inputs...), for the items of a cloud.
template <class Items, class Coefficients, class Self, class Out, class Finish, class... Input>
struct Pass {
    using Real = ScalarOf<Self>;
    using T = Lanes<Real>;

    static constexpr bool is_crowded = sizeof...(Input) > 0 && std::is_same_v<Real, float>;

    const char* name;
    Items cloud;
    Shared<Coefficients> coefficients;
    Field<Self> self;
    Field<Out> out;
    Finish finish;
    Inputs<Input...> inputs;
    const int* order = nullptr;

    Pass(const char* label, const Items& items, Shared<Coefficients> per_world, Field<Self> read, Field<Out> written,
         const Finish& function, const Input&... input)
        : name(label), cloud(items), coefficients(per_world), self(read), out(written), finish(function),
          inputs(input...) {}

    /// Reads self[permutation[i]] instead, which is how items get into sorted order. Such a pass sums no pairs.
    [[nodiscard]] Pass reordering(const int* permutation) const
        requires(sizeof...(Input) == 0)
    {
        Pass pass = *this;
        pass.order = permutation;
        return pass;
    }

    /// The block's records of `self`, or of its shadow.
    [[nodiscard]] KRENE_INLINE WithScalar<Self, T> load_self(const Block<Real>& block, const Self* records) const {
        if constexpr (sizeof...(Input) == 0) {
            if (order != nullptr) {
                return block.load(records, order);
            }
        }
        return block.load(records);
    }

    template <class Record>
    [[nodiscard]] KRENE_INLINE auto evaluate(const Own<Record>& input, const Block<Real>& block,
                                             const WithScalar<Coefficients, T>& /*shared*/,
                                             const WithScalar<Self, T>& /*own*/) const {
        return block.load(input.field.values);
    }

    template <class Sum>
    [[nodiscard]] KRENE_INLINE auto evaluate(const Sum& input, const Block<Real>& block,
                                             const WithScalar<Coefficients, T>& shared,
                                             const WithScalar<Self, T>& own) const {
        const auto term = [&](const auto& pair, const auto& item, const auto& other) {
            return input.term(shared, pair, item, other);
        };
        const auto& others = cloud_of(input);
        const auto* records = field_of(input).values;
        using Result = decltype(sum_pairs(others.index, block, own, records, term));
        if (others.extent.per_world == 0) {
            return zero<Result>();
        }
        const Result sum = others.near(own.position)
                               ? sum_pairs(others.index, block, own, records, term, lists_of(input))
                               : zero<Result>();
        if constexpr (std::is_pointer_v<decltype(input.kept)>) {
            if (input.kept != nullptr) {
                block.store(reinterpret_cast<WithScalar<Result, Real>*>(input.kept), sum);
            }
        }
        return sum;
    }

    /// Where a sum finds its neighbours.
    template <class Sum>
    [[nodiscard]] KRENE_INLINE const auto& cloud_of(const Sum& input) const {
        if constexpr (requires { input.cloud; }) {
            return input.cloud;
        } else {
            return cloud;
        }
    }

    template <class Sum>
    [[nodiscard]] KRENE_INLINE typename ListCache<Real>::Handle lists_of([[maybe_unused]] const Sum& input) const {
        if constexpr (requires { input.cloud; }) {
            return {};
        } else {
            return cloud.lists;
        }
    }

    template <class Sum>
    [[nodiscard]] KRENE_INLINE auto field_of(const Sum& input) const {
        if constexpr (requires { input.field; }) {
            return input.field;
        } else {
            return self;
        }
    }

    KRENE_INLINE void operator()(const Block<Real>& block) const {
        const auto shared = convert<T>(coefficients.values[block.world]);
        const auto own = load_self(block, self.values);
        block.store(out.values, inputs.apply([&](const auto&... input) {
            return finish(shared, own, evaluate(input, block, shared, own)...);
        }));
    }
};

/// A pass's function that gives its last argument: the item itself, or the last of its inputs.
struct Same {
    template <class Last>
    KRENE_INLINE Last operator()(const Last& last) const {
        return last;
    }

    template <class First, class Second, class... Rest>
    KRENE_INLINE auto operator()(const First& /*first*/, const Second& second, const Rest&... rest) const {
        return (*this)(second, rest...);
    }
};

/// Runs passes, one after another.
template <class... Passes>
void run(const Passes&... passes) {
    (for_each_block<typename Passes::Real, Passes::is_crowded>(passes.name, passes.cloud.extent, passes), ...);
}

} // namespace krene
