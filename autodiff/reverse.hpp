#pragma once

// Reverse mode for one small function, over reals or lanes.
//
// The tape is a fixed array on the stack. A function that branches only with `select` writes the same nodes every
// time, so once it is inlined the compiler knows every index, and the tape dissolves into straight-line arithmetic
// in registers. A function that does branch still differentiates, with its tape in the first-level cache.

#include <krene/autodiff/dual.hpp>

#include <limits>

namespace krene {

template <class T>
class Tape {
public:
    static constexpr int capacity = 320;
    static constexpr int constant = -1;

    /// Inputs come before every other node.
    KRENE_INLINE int add_input() {
        const int node = next_node();
        inputs_ = size_;
        return node;
    }

    /// A node that changes by `by_a` per unit of the node `a`, and likewise for `b`.
    KRENE_INLINE int add(int a, const T& by_a, int b, const T& by_b) {
        const int node = next_node();
        parents_[node][0] = a;
        parents_[node][1] = b;
        partials_[node][0] = by_a;
        partials_[node][1] = by_b;
        return node;
    }

    KRENE_INLINE void seed(int node, const T& adjoint) {
        if (node != constant) {
            adjoints_[node] = adjoints_[node] + adjoint;
        }
    }

    /// Carries the seeds back to the inputs.
    KRENE_INLINE void sweep() {
        // NOLINTNEXTLINE(bugprone-branch-clone): only one of the loops is unrolled.
        if (KRENE_MAY_BE_CONSTANT(size_) && KRENE_MAY_BE_CONSTANT(inputs_)) {
            KRENE_UNROLL_FULLY
            for (int node = size_ - 1; node >= inputs_; --node) {
                pass_on(node);
            }
        } else {
            for (int node = size_ - 1; node >= inputs_; --node) {
                pass_on(node);
            }
        }
    }

    /// A function too long for the tape gives NaN, never a part of its gradient.
    [[nodiscard]] KRENE_INLINE T adjoint(int node) const {
        return overflowed_ ? T(std::numeric_limits<float>::quiet_NaN()) : adjoints_[node];
    }

private:
    KRENE_INLINE int next_node() {
        overflowed_ = overflowed_ || size_ == capacity;
        size_ = min(size_ + 1, int{capacity});
        adjoints_[size_ - 1] = T(-0.0F); // The compiler may drop the addition of -0, but not of +0.
        return size_ - 1;
    }

    KRENE_INLINE void pass_on(int node) {
        const T adjoint = adjoints_[node];
        seed(parents_[node][0], adjoint * partials_[node][0]);
        seed(parents_[node][1], adjoint * partials_[node][1]);
    }

    int size_ = 0;
    int inputs_ = 0;
    bool overflowed_ = false;
    int parents_[capacity][2];
    T partials_[capacity][2];
    T adjoints_[capacity];
};

/// A value, and its node on a tape unless it is a constant.
template <class T>
struct Reverse {
    T value{};
    int node = Tape<T>::constant;
    Tape<T>* tape = nullptr;

    Reverse() = default;

    // Member by member. A compiler copies a padded struct as bytes, and then loses track of the node.
    KRENE_INLINE Reverse(const Reverse& other) : value(other.value), node(other.node), tape(other.tape) {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment, modernize-use-equals-default)
    KRENE_INLINE Reverse& operator=(const Reverse& other) {
        value = other.value;
        node = other.node;
        tape = other.tape;
        return *this;
    }

    KRENE_INLINE Reverse(const T& at, int index, Tape<T>* on) : value(at), node(index), tape(on) {}
    KRENE_INLINE explicit Reverse(const T& constant) : value(constant) {}

    template <Arithmetic Constant>
    KRENE_INLINE Reverse(Constant constant) : value(T(constant)) {}

    /// A result, given its partial derivatives by one or two operands.
    KRENE_INLINE static Reverse of(const T& result, const Reverse& a, const T& by_a, const Reverse& b = {},
                                   const T& by_b = T(0)) {
        if (a.node == Tape<T>::constant && b.node == Tape<T>::constant) {
            return Reverse(result);
        }
        Tape<T>* const on = a.node != Tape<T>::constant ? a.tape : b.tape;
        return {result, on->add(a.node, by_a, b.node, by_b), on};
    }

    KRENE_INLINE friend Reverse operator+(const Reverse& a, const Reverse& b) {
        return of(a.value + b.value, a, T(1), b, T(1));
    }

    KRENE_INLINE friend Reverse operator-(const Reverse& a, const Reverse& b) {
        return of(a.value - b.value, a, T(1), b, T(-1));
    }

    KRENE_INLINE friend Reverse operator-(const Reverse& a) { return of(-a.value, a, T(-1)); }

    KRENE_INLINE friend Reverse operator*(const Reverse& a, const Reverse& b) {
        return of(a.value * b.value, a, b.value, b, a.value);
    }

    KRENE_INLINE friend Reverse operator/(const Reverse& a, const Reverse& b) {
        const T inverse = T(1) / b.value;
        const T quotient = a.value * inverse;
        return of(quotient, a, inverse, b, -quotient * inverse);
    }

    KRENE_INLINE friend auto operator<(const Reverse& a, const Reverse& b) { return a.value < b.value; }
    KRENE_INLINE friend auto operator>(const Reverse& a, const Reverse& b) { return b.value < a.value; }
    KRENE_INLINE friend auto operator<=(const Reverse& a, const Reverse& b) { return a.value <= b.value; }
    KRENE_INLINE friend auto operator>=(const Reverse& a, const Reverse& b) { return b.value <= a.value; }

    KRENE_INLINE friend Reverse nearest(const Reverse& x) { return Reverse(nearest(x.value)); }

    KRENE_INLINE friend Reverse sqrt(const Reverse& x) {
        const Dual<T> root = sqrt(Dual<T>(x.value, T(1)));
        return of(root.value, x, root.tangent);
    }
};

template <class Mask, class T>
KRENE_INLINE Reverse<T> select(const Mask& condition, const Reverse<T>& if_true, const Reverse<T>& if_false) {
    return Reverse<T>::of(select(condition, if_true.value, if_false.value), if_true, select(condition, T(1), T(0)),
                          if_false, select(condition, T(0), T(1)));
}

template <class T>
KRENE_INLINE T value_of(const Reverse<T>& x) {
    return x.value;
}

template <class Scalar>
inline constexpr bool is_reverse = false;

template <class T>
inline constexpr bool is_reverse<Reverse<T>> = true;

/// On a tape, a primitive is differentiated in forward mode, once per input, and only the results are recorded.
template <class Function, class In>
    requires is_reverse<ScalarOf<In>>
KRENE_INLINE auto primitive(const Function& function, const In& input) {
    using Variable = ScalarOf<In>;
    using T = decltype(Variable::value);
    using Out = decltype(function(input));
    const Fields<In> inputs = to_fields(input);
    Fields<Out> outputs;
    KRENE_UNROLL
    for (int i = 0; i < field_count<In>; ++i) {
        auto direction = Vec<T, field_count<In>>::filled(0);
        direction[i] = 1;
        const auto result =
            to_fields(function(with_tangents(values_of(input), from_fields<WithScalar<In, T>>(direction))));
        KRENE_UNROLL
        for (int o = 0; o < field_count<Out>; ++o) {
            outputs[o] = Variable::of(result[o].value, inputs[i], result[o].tangent, outputs[o], T(1));
        }
    }
    return from_fields<Out>(outputs);
}

/// The record as inputs of a tape.
template <class T, class Record>
KRENE_INLINE auto variables(Tape<T>& tape, const Record& values) {
    return map_fields(values, [&](const T& value) { return Reverse<T>(value, tape.add_input(), &tape); });
}

template <class T, class Record>
KRENE_INLINE void seed(Tape<T>& tape, const Record& outputs, const WithScalar<Record, T>& adjoints) {
    const Fields<Record> fields = to_fields(outputs);
    const Vec<T, field_count<Record>> seeds = to_fields(adjoints);
    KRENE_UNROLL
    for (int f = 0; f < field_count<Record>; ++f) {
        tape.seed(fields[f].node, seeds[f]);
    }
}

template <class T, class Record>
KRENE_INLINE auto adjoints_of(const Tape<T>& tape, const Record& inputs) {
    return map_fields(inputs, [&](const Reverse<T>& input) { return tape.adjoint(input.node); });
}

/// The derivative of `adjoint . function(input)` by the input.
template <class Function, class In, class Out>
KRENE_INLINE In pull_back(const Function& function, const In& input, const Out& adjoint) {
    Tape<ScalarOf<In>> tape;
    const auto inputs = variables(tape, input);
    seed(tape, function(inputs), adjoint);
    tape.sweep();
    return adjoints_of(tape, inputs);
}

} // namespace krene
