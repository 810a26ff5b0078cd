#pragma once

#include <krene/core/block.hpp>

#include <vector>

namespace krene {

/// Joins records by adding them.
struct Add {
    template <class Record>
    KRENE_INLINE void operator()(Record& into, const Record& from) const {
        into = from_fields<Record>(to_fields(into) + to_fields(from));
    }
};

/// Joins values by their own `join`.
struct Join {
    template <class Value>
    KRENE_INLINE void operator()(Value& into, const Value& from) const {
        into.join(from);
    }
};

/// A reduction per world, with the same bits on any number of threads and in any batch. Each block of a kernel has
/// a partial result of its own, and these are joined in a fixed order. `Value{}` is the identity.
template <class Value, class Joiner = Join>
class PerWorld {
public:
    struct Partials {
        Value* values = nullptr;
        int stride = 0;

        template <class Real>
        KRENE_INLINE Value& operator[](const Block<Real>& block) const {
            return values[block.world * stride + block.number];
        }
    };

    PerWorld() = default;

    /// `blocks` has the most blocks that a kernel gives one world.
    PerWorld(const std::string& label, Extent blocks)
        : blocks_(blocks), partials_(label, blocks.total()),
          chunks_(label + " by chunk", 2 * chunks_in(blocks.per_world) * blocks.worlds) {}

    [[nodiscard]] Partials partials() const { return {partials_.data(), blocks_.per_world}; }

    /// The same, with more room if these blocks need it. No result may be waiting.
    [[nodiscard]] Partials partials_for(Extent blocks) {
        if (blocks.per_world > blocks_.per_world) {
            *this = {partials_.label(), {blocks.per_world + blocks.per_world / 8, blocks_.worlds}};
        }
        return partials();
    }

    /// Each world's result. The partial results start afresh.
    KRENE_LAUNCHES std::vector<Value> collect() {
        Partials from = partials();
        for (std::size_t level = 0; level == 0 || from.stride > chunk; ++level) {
            const Partials to{chunks_.data() + level % 2 * chunks_.size() / 2, chunks_in(from.stride)};
            Kokkos::parallel_for(
                "per world: join", to.stride * blocks_.worlds, KOKKOS_LAMBDA(int k) {
                    const int first = k % to.stride * chunk;
                    const int count = min(from.stride - first, int{chunk});
                    Value* const values = from.values + k / to.stride * from.stride + first;
                    Value result{};
                    for (int i = 0; i < count; ++i) {
                        Joiner{}(result, values[i]);
                    }
                    for (int i = 0; i < count; ++i) {
                        values[i] = Value{};
                    }
                    to.values[k] = result;
                });
            from = to;
        }
        std::vector<Value> last(static_cast<std::size_t>(from.stride) * blocks_.worlds);
        copy_from(Kokkos::View<Value*>(from.values, last.size()), last.data());
        std::vector<Value> results(static_cast<std::size_t>(blocks_.worlds));
        for (std::size_t k = 0; k < last.size(); ++k) {
            Joiner{}(results[k / from.stride], last[k]);
        }
        return results;
    }

private:
    /// How many values one thread joins. A GPU has many more threads, each far slower.
    static constexpr int chunk = lane_count<float> > 1 ? 256 : 16;

    static int chunks_in(int values) { return (values + chunk - 1) / chunk; }

    Extent blocks_;
    Kokkos::View<Value*> partials_;
    Kokkos::View<Value*> chunks_; ///< Two levels of the tree, which take turns.
};

} // namespace krene
