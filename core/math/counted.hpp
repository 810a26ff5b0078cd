#pragma once

#include <krene/core/record.hpp>

namespace krene {

/// A real that counts the sums, products, quotients and roots that it takes part in. A constant has no counter, so
/// what a compiler would work out once for all items costs nothing here either.
template <class Real>
struct Counted {
    Real value;
    int* operations;

    Counted() = default;
    KRENE_INLINE Counted(Real at, int* counter) : value(at), operations(counter) {}

    template <Arithmetic Constant>
    KRENE_INLINE Counted(Constant constant) : value(Real(constant)), operations(nullptr) {}

    KRENE_INLINE friend Counted operator+(Counted a, Counted b) { return worked_out(a.value + b.value, a, b); }
    KRENE_INLINE friend Counted operator-(Counted a, Counted b) { return worked_out(a.value - b.value, a, b); }
    KRENE_INLINE friend Counted operator*(Counted a, Counted b) { return worked_out(a.value * b.value, a, b); }
    KRENE_INLINE friend Counted operator/(Counted a, Counted b) { return worked_out(a.value / b.value, a, b); }
    KRENE_INLINE friend Counted sqrt(Counted x) { return worked_out(sqrt(x.value), x, x); }

    KRENE_INLINE friend Counted operator-(Counted x) { return {-x.value, x.operations}; }
    KRENE_INLINE friend Counted nearest(Counted x) { return {nearest(x.value), x.operations}; }

    KRENE_INLINE friend bool operator<(Counted a, Counted b) { return a.value < b.value; }
    KRENE_INLINE friend bool operator>(Counted a, Counted b) { return b.value < a.value; }
    KRENE_INLINE friend bool operator<=(Counted a, Counted b) { return a.value <= b.value; }
    KRENE_INLINE friend bool operator>=(Counted a, Counted b) { return b.value <= a.value; }

    KRENE_INLINE friend Counted select(bool condition, Counted if_true, Counted if_false) {
        return {condition ? if_true.value : if_false.value, counter_of(if_true, if_false)};
    }

private:
    KRENE_INLINE static int* counter_of(Counted a, Counted b) {
        return a.operations != nullptr ? a.operations : b.operations;
    }

    /// Out of line, since speed does not matter here and the time to compile does.
    KRENE_OUT_OF_LINE static Counted worked_out(Real result, Counted a, Counted b) {
        int* const counter = counter_of(a, b);
        if (counter != nullptr) {
            ++*counter;
        }
        return {result, counter};
    }
};

template <class Real>
KRENE_INLINE Real value_of(const Counted<Real>& x) {
    return x.value;
}

/// The record as variables that count in `operations`.
template <class Record>
KRENE_INLINE auto counting(const Record& record, int& operations) {
    return map_fields(record, [&](auto field) { return Counted<decltype(field)>(field, &operations); });
}

} // namespace krene
