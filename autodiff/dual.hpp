#pragma once

#include <krene/core/record.hpp>

namespace krene {

/// A value and its derivative along one direction: forward mode, over reals or lanes.
template <class T>
struct Dual {
    T value;
    T tangent;

    Dual() = default;
    KRENE_INLINE Dual(const T& at, const T& slope) : value(at), tangent(slope) {}
    KRENE_INLINE explicit Dual(const T& constant) : value(constant), tangent(0) {}

    template <Arithmetic Constant>
    KRENE_INLINE Dual(Constant constant) : value(T(constant)), tangent(0) {}

    KRENE_INLINE friend Dual operator+(const Dual& a, const Dual& b) {
        return {a.value + b.value, a.tangent + b.tangent};
    }
    KRENE_INLINE friend Dual operator-(const Dual& a, const Dual& b) {
        return {a.value - b.value, a.tangent - b.tangent};
    }
    KRENE_INLINE friend Dual operator-(const Dual& a) { return {-a.value, -a.tangent}; }

    KRENE_INLINE friend Dual operator*(const Dual& a, const Dual& b) {
        return {a.value * b.value, a.tangent * b.value + a.value * b.tangent};
    }

    KRENE_INLINE friend Dual operator/(const Dual& a, const Dual& b) {
        const T inverse = T(1) / b.value;
        const T quotient = a.value * inverse;
        return {quotient, (a.tangent - quotient * b.tangent) * inverse};
    }

    KRENE_INLINE friend auto operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
    KRENE_INLINE friend auto operator>(const Dual& a, const Dual& b) { return b.value < a.value; }
    KRENE_INLINE friend auto operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }
    KRENE_INLINE friend auto operator>=(const Dual& a, const Dual& b) { return b.value <= a.value; }

    KRENE_INLINE friend Dual nearest(const Dual& x) { return Dual(nearest(x.value)); }

    /// The slope at zero is taken as zero, so that the length of no offset has a finite derivative.
    KRENE_INLINE friend Dual sqrt(const Dual& x) {
        const T root = sqrt(x.value);
        return {root, T(0.5F) * root * guarded_inverse(x.value) * x.tangent};
    }
};

template <class Mask, class T>
KRENE_INLINE Dual<T> select(const Mask& condition, const Dual<T>& if_true, const Dual<T>& if_false) {
    return {select(condition, if_true.value, if_false.value), select(condition, if_true.tangent, if_false.tangent)};
}

template <class T>
KRENE_INLINE T value_of(const Dual<T>& x) {
    return x.value;
}

/// A record of duals, from one of values and one of tangents.
template <class Record>
KRENE_INLINE auto with_tangents(const Record& values, const Record& tangents) {
    using Result = WithScalar<Record, Dual<ScalarOf<Record>>>;
    const Fields<Record> at = to_fields(values);
    const Fields<Record> slopes = to_fields(tangents);
    Fields<Result> fields;
    KRENE_UNROLL
    for (int f = 0; f < field_count<Record>; ++f) {
        fields[f] = {at[f], slopes[f]};
    }
    return from_fields<Result>(fields);
}

template <class Record>
KRENE_INLINE auto tangents_of(const Record& duals) {
    return map_fields(duals, [](const auto& dual) { return dual.tangent; });
}

} // namespace krene
