#pragma once

#include <krene/core/frame.hpp>
#include <krene/core/portability.hpp>

namespace krene {

/// Sets `field` to `value(item, component)`, evaluated on the device. A host back end writes it in place.
template <class Value, class Function>
KRENE_LAUNCHES void fill_field(FrameField& field, const char* name, int items, int components, const Function& value) {
    field.name = name;
    field.components = components;
    if (!std::holds_alternative<std::vector<Value>>(field.values)) {
        field.values = std::vector<Value>();
    }
    auto& values = std::get<std::vector<Value>>(field.values);
    values.resize(static_cast<std::size_t>(items) * static_cast<std::size_t>(components));

    const HostSpan<Value> host(values.data(), values.size());
    const auto device = Kokkos::create_mirror_view(MemorySpace{}, host);
    Kokkos::parallel_for(
        "frame: fill field", items, KOKKOS_LAMBDA(std::int64_t item) {
            for (int c = 0; c < components; ++c) {
                device(item * components + c) = static_cast<Value>(value(item, c));
            }
        });
    Kokkos::deep_copy(host, device);
}

} // namespace krene
