#pragma once

// A record is a plain struct `template <class T, int D>` whose members are all T or Vec<T, D>. One definition
// then serves as storage (T a real), as a block of lanes, and as a set of differentiating scalars.

#include <krene/core/math/vec.hpp>

namespace krene {

namespace detail {
template <class Record>
struct RecordTraits {
    using Scalar = Record;
    template <class T>
    using With = T;
};

template <template <class, int> class Record, class S, int D>
struct RecordTraits<Record<S, D>> {
    using Scalar = S;
    template <class T>
    using With = Record<T, D>;
};
} // namespace detail

/// A lone scalar counts as a record of one field.
template <class Record>
using ScalarOf = typename detail::RecordTraits<std::remove_const_t<Record>>::Scalar;

/// The same record over the scalar T.
template <class Record, class T>
using WithScalar = typename detail::RecordTraits<std::remove_const_t<Record>>::template With<T>;

template <class Record>
inline constexpr int field_count = sizeof(Record) / sizeof(ScalarOf<Record>);

template <class Record>
using Fields = Vec<ScalarOf<Record>, field_count<Record>>;

// Field by field rather than by bit_cast, through which compilers no longer see that a field is unused.
template <class Record>
KRENE_INLINE Fields<Record> to_fields(const Record& record) {
    return vec<ScalarOf<Record>, field_count<Record>>(reinterpret_cast<const ScalarOf<Record>*>(&record));
}

template <class Record>
KRENE_INLINE Record from_fields(const Fields<Record>& fields) {
    Record record;
    KRENE_UNROLL
    for (int f = 0; f < field_count<Record>; ++f) {
        reinterpret_cast<ScalarOf<Record>*>(&record)[f] = fields[f];
    }
    return record;
}

template <class Record>
KRENE_INLINE Record zero() {
    return from_fields<Record>(Fields<Record>::filled(0));
}

/// The record with each field converted to T.
template <class T, class Record>
KRENE_INLINE WithScalar<Record, T> convert(const Record& record) {
    return from_fields<WithScalar<Record, T>>(vec<T, field_count<Record>>(to_fields(record)));
}

/// The record with `function` applied to each field.
template <class Record, class Function>
KRENE_INLINE auto map_fields(const Record& record, const Function& function) {
    const Fields<Record> fields = to_fields(record);
    using Result = WithScalar<Record, std::remove_cvref_t<decltype(function(fields[0]))>>;
    Fields<Result> results;
    KRENE_UNROLL
    for (int f = 0; f < field_count<Record>; ++f) {
        results[f] = function(fields[f]);
    }
    return from_fields<Result>(results);
}

template <class Record>
KRENE_INLINE auto values_of(const Record& record) {
    return map_fields(record, [](const auto& field) { return value_of(field); });
}

/// `function(input)`, marked as one operation for the sake of reverse mode. It may then loop and branch on settings
/// freely, where a tape would have to grow with it. The function must take every variable through `input`.
template <class Function, class In>
KRENE_INLINE auto primitive(const Function& function, const In& input) {
    return function(input);
}

} // namespace krene
