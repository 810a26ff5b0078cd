#pragma once

#include <krene/search/judge.hpp>
#include <krene/search/reflexes.hpp>
#include <krene/search/table.hpp>

namespace krene::search {

/// Genomes on the device, with what their last rollouts showed.
template <class Real>
struct Population {
    Table<Real> genes;
    Table<Real> glimpses; ///< The senses at one moment of the rollout, and then at another.
    Table<Real> fitness;  ///< One row. Minus infinity stands for a rollout that was not finite.

    Population(const GenomeLayout& layout, int size)
        : genes("search: genes", layout.size(), size), glimpses("search: glimpses", 2 * layout.senses(), size),
          fitness("search: fitness", 1, size) {}

    [[nodiscard]] int size() const { return genes.columns(); }
};

/// All that changes in a rollout.
template <class T>
struct Life {
    linkage::State<T> body;
    Tally<T> tally;
    T pair; ///< Whose response is under way, or -1 before the first.
    T supports[linkage::max_points];
    std::int64_t decisions;
};

/// The two moments at which senses are kept, as fractions of the rollout from 0 to below 1.
struct Moments {
    double first = 0;
    double second = 0;
};

/// Rolls out a population in one launch, with a genome in each lane. A genome's bits do not depend on the others.
template <class Real>
class Arena {
public:
    using Lives = Kokkos::View<Life<Lanes<Real>>*>;

    Arena(const Creature& creature, int population_size);

    void evaluate(const Population<Real>& population, Moments moments = {}) const;

    /// Continues from step `first` to step `last`, with the state of each block of lanes in `lives`. This is the very
    /// kernel of `evaluate`, since another copy might fuse its arithmetic differently, and gaits are chaotic.
    void advance(const Population<Real>& population, std::int64_t first, std::int64_t last, const Lives& lives) const;

private:
    Creature creature_;
    Table<Real> weights_;
};

} // namespace krene::search
