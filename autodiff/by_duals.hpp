#pragma once

// Pulling an adjoint back through a function in forward mode, once per input. That takes longer to run than a tape,
// but the function is compiled only once, may be of any length, and may branch freely.

#include <krene/autodiff/dual.hpp>

namespace krene {

namespace detail {

/// Calls `function` with records shaped like `shapes`, cut from the scalars that start at `fields`.
template <class Function, class T>
KRENE_INLINE auto with_records(const Function& function, const T* /*fields*/) {
    return function();
}

template <class Function, class T, class First, class... Later>
KRENE_INLINE auto with_records(const Function& function, const T* fields, const First& /*shape*/,
                               const Later&... shapes) {
    const auto first = from_fields<WithScalar<First, T>>(vec<T, field_count<First>>(fields));
    return with_records([&](const auto&... later) { return function(first, later...); }, fields + field_count<First>,
                        shapes...);
}

} // namespace detail

/// Calls `receive` with the derivative of `adjoint . function(inputs...)` by each of the inputs.
template <class Function, class Out, class Receive, class... In>
KRENE_INLINE void pull_back_by_duals(const Function& function, const Out& adjoint, const Receive& receive,
                                     const In&... inputs) {
    using T = ScalarOf<Out>;
    constexpr int size = (field_count<In> + ...);
    Dual<T> duals[size];
    int next = 0;
    const auto append = [&](const auto& fields) {
        for (const T& field : fields.components) {
            duals[next++] = Dual<T>(field);
        }
    };
    (append(to_fields(inputs)), ...);
    T gains[size];
    KRENE_KEEP_LOOP
    for (int i = 0; i < size; ++i) {
        duals[i].tangent = 1;
        gains[i] = dot(to_fields(adjoint), to_fields(tangents_of(detail::with_records(function, duals, inputs...))));
        duals[i].tangent = 0;
    }
    detail::with_records(receive, gains, inputs...);
}

} // namespace krene
