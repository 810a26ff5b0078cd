#pragma once

#include <krene/autodiff/dual.hpp>
#include <krene/core/pass.hpp>

namespace krene {

namespace detail {

template <class PassType>
struct TangentOf {
    using Real = typename PassType::Real;
    using T = Lanes<Real>;

    PassType pass;

    /// `load` fetches lanes from either of a field's arrays.
    template <class Record, class Load>
    KRENE_INLINE static auto duals(const Field<Record>& field, const Load& load) {
        const auto values = load(field.values);
        return with_tangents(values, field.shadow != nullptr ? load(field.shadow) : zero<WithScalar<Record, T>>());
    }

    template <class Input, class Coefficients, class Self>
    [[nodiscard]] KRENE_INLINE auto evaluate(const Input& input, const Block<Real>& block, const Coefficients& shared,
                                             const Self& self) const {
        if constexpr (requires { input.term; }) {
            const auto& index = pass.cloud_of(input).index;
            const auto field = pass.field_of(input);
            const auto term = [&](const auto& other) {
                return input.term(shared, pair_between(index.periodicity, self.position, other.position), self, other);
            };
            using Sum = decltype(term(WithScalar<std::remove_pointer_t<decltype(field.values)>, Dual<T>>{}));
            return fold_neighbors<Sum>(index, block, values_of(self.position), field.values,
                                       [&](const auto& neighbor) { return term(duals(field, neighbor)); });
        } else {
            return duals(input.field, [&](const auto* records) { return block.load(records); });
        }
    }

    KRENE_INLINE void operator()(const Block<Real>& block) const {
        const auto coefficients = convert<T>(pass.coefficients.values[block.world]);
        const auto& shadow = pass.coefficients.shadow;
        const auto shared = with_tangents(coefficients, shadow.values != nullptr
                                                            ? convert<T>(shadow.values[block.world * shadow.stride])
                                                            : zero<std::remove_const_t<decltype(coefficients)>>());
        const auto self = duals(pass.self, [&](const auto* records) { return pass.load_self(block, records); });
        block.store(pass.out.shadow, tangents_of(pass.inputs.apply([&](const auto&... input) {
                        return pass.finish(shared, self, evaluate(input, block, shared, self)...);
                    })));
    }
};

} // namespace detail

/// Forward mode for passes that have just run: sets the shadow of each one's output to its derivative along the
/// direction in the shadows of what it reads. For coefficients, that is each world's first shadow record.
template <class... Passes>
void run_tangents(const Passes&... passes) {
    (for_each_block<typename Passes::Real>(passes.name, passes.cloud.extent, detail::TangentOf<Passes>{passes}), ...);
}

} // namespace krene
