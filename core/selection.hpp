#pragma once

#include <krene/core/block.hpp>

#include <vector>

namespace krene {

/// Lists of items on the device, one after another. Each is in the order of its candidates, on any number of threads.
class Selection {
public:
    /// List k gets the items whose lanes are set in `test(block, k)`. With `names`, item i is listed as `names[i]`.
    template <class Real, class Test>
    KRENE_LAUNCHES void select(const char* label, int items, int lists, const Test& test, const int* names = nullptr) {
        const detail::Blocks<Real> blocks{{items}};
        const std::int64_t per_list = blocks.per_world();
        starts_.assign(lists + 1, 0);
        reserve(device_starts_, "selection: starts", starts_.size());
        for (bool fits = per_list * lists == 0; !fits;) {
            int* const starts = device_starts_.data();
            int* const listed = items_.data();
            const int room = items_.extent_int(0);
            Kokkos::parallel_scan(
                label, Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, per_list * lists),
                KOKKOS_LAMBDA(std::int64_t k, int& next, bool is_final) {
                    const auto list = static_cast<int>(k / per_list);
                    const Block<Real> block = blocks[static_cast<int>(k - list * per_list)];
                    for (unsigned bits = test(block, list) & ((1U << block.count) - 1); bits != 0; bits &= bits - 1) {
                        const int item = block.first + lowest_bit(bits);
                        if (is_final && next < room) {
                            listed[next] = names != nullptr ? names[item] : item;
                        }
                        ++next;
                    }
                    if (is_final && block.number + 1 == per_list) {
                        starts[list + 1] = next;
                    }
                });
            copy_from(Kokkos::View<int*>(starts, starts_.size()), starts_.data());
            fits = size() <= room;
            reserve(items_, label, size(), size() / 4);
        }
    }

    /// One list, of the items for which `test(item)` holds.
    template <class Test>
    KRENE_LAUNCHES void select_each(const char* label, int items, const Test& test, const int* names = nullptr) {
        const auto test_lanes = KOKKOS_LAMBDA(const Block<float>& block, int) {
            unsigned bits = 0;
            for (int lane = 0; lane < block.count; ++lane) {
                bits |= lane_bits(test(block.first + lane)) << lane;
            }
            return bits;
        };
        select<float>(label, items, 1, test_lanes, names);
    }

    [[nodiscard]] const int* items() const { return items_.data(); }
    [[nodiscard]] int size() const { return starts_.back(); }
    [[nodiscard]] int size(int list) const { return starts_[list + 1] - starts_[list]; }

private:
    std::vector<int> starts_{0};
    Kokkos::View<int*> device_starts_;
    Kokkos::View<int*> items_;
};

/// result[i] = values[order[i]]
template <class Value>
KRENE_LAUNCHES void permute(const Value* values, const int* order, int size, Value* result) {
    Kokkos::parallel_for("reorder", size, KOKKOS_LAMBDA(int i) { result[i] = values[order[i]]; });
}

} // namespace krene
