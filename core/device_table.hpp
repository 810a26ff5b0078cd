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

/// Throws InputError unless the dataset has this size.
template <class Value>
void copy_table(const Datasets& datasets, const std::string& name, std::size_t rows, std::size_t columns,
                Value* on_device) {
    const std::vector<Value>& values = values_in<Value>(datasets, name);
    require_whole(values.size() == rows * columns, name);
    copy_to(Kokkos::View<Value*>(on_device, values.size()), values.data());
}

} // namespace krene
