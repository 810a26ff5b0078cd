#pragma once

// Between arrays on the device and the datasets of a restart.

#include <krene/core/archive.hpp>
#include <krene/core/portability.hpp>

namespace krene {

template <class Value>
Dataset table_of(Value* on_device, std::size_t rows, std::size_t columns) {
    std::vector<Value> values(rows * columns);
    copy_from(Kokkos::View<Value*>(on_device, values.size()), values.data());
    return {{rows, columns}, std::move(values)};
}

/// Throws InputError unless the dataset has this size. Reals may have been saved in the other precision.
template <class Value>
void copy_table(const Datasets& datasets, const std::string& name, std::size_t rows, std::size_t columns,
                Value* on_device) {
    const auto copy = [&](const std::vector<Value>& values) {
        require_whole(values.size() == rows * columns, name);
        copy_to(Kokkos::View<Value*>(on_device, values.size()), values.data());
    };
    using Other = std::conditional_t<std::is_same_v<Value, float>, double, float>;
    const auto* other = datasets.contains(name) ? std::get_if<std::vector<Other>>(&datasets.at(name).values) : nullptr;
    if (std::is_floating_point_v<Value> && other != nullptr) {
        copy(std::vector<Value>(other->begin(), other->end()));
    } else {
        copy(values_in<Value>(datasets, name));
    }
}

} // namespace krene
