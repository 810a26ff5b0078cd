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
        : blocks_(blocks), chunks_per_world_((blocks.per_world + chunk - 1) / chunk), partials_(label, blocks.total()),
          chunks_(label + " by chunk", chunks_per_world_ * blocks.worlds),
          host_chunks_(Kokkos::create_mirror_view(chunks_)) {}

    [[nodiscard]] Partials partials() const { return {partials_.data(), blocks_.per_world}; }

    /// The same, with more room if these blocks need it. No result may be waiting.
    [[nodiscard]] Partials partials_for(Extent blocks) {
        if (blocks.per_world > blocks_.per_world) {
            *this = {partials_.label(), {blocks.per_world + blocks.per_world / 8, blocks_.worlds}};
        }
        return partials();
    }

    /// Each world's result. The partial results start afresh.
    std::vector<Value> collect() {
        const Partials from = partials();
        const int per_world = chunks_per_world_;
        Value* const to = chunks_.data();
        Kokkos::parallel_for(
            "per world: join", chunks_.size(), KOKKOS_LAMBDA(int k) {
                const int first = k % per_world * chunk;
                Value* const values = from.values + k / per_world * from.stride;
                Value result{};
                for (int block = first; block < min(first + chunk, from.stride); ++block) {
                    Joiner{}(result, values[block]);
                    values[block] = Value{};
                }
                to[k] = result;
            });
        Kokkos::deep_copy(host_chunks_, chunks_);
        std::vector<Value> results(static_cast<std::size_t>(blocks_.worlds));
        for (int k = 0; k < chunks_.extent_int(0); ++k) {
            Joiner{}(results[k / per_world], host_chunks_(k));
        }
        return results;
    }

private:
    static constexpr int chunk = 256;

    Extent blocks_;
    int chunks_per_world_ = 0;
    Kokkos::View<Value*> partials_;
    Kokkos::View<Value*> chunks_;
    typename Kokkos::View<Value*>::host_mirror_type host_chunks_;
};

} // namespace krene
