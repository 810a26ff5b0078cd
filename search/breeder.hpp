#pragma once

// The operators of Ngo and Marks's genetic algorithm, each for one genome.

#include <krene/core/random.hpp>
#include <krene/physics/linkage/skeleton.hpp>
#include <krene/search/creature.hpp>
#include <krene/search/table.hpp>

namespace krene::search {

/// The random numbers of one genome in one round, in order.
class Dice {
public:
    KRENE_INLINE Dice(std::uint64_t seed, int round, int genome) : stream_(RandomStream(seed, round).bits(genome), 0) {}

    KRENE_INLINE double uniform(double low, double high) { return stream_.uniform(thrown_++, low, high); }
    KRENE_INLINE double log_uniform(double low, double high) { return low * std::pow(high / low, uniform(0, 1)); }
    KRENE_INLINE int below(int count) { return static_cast<int>(uniform(0, count)); }

private:
    RandomStream stream_;
    std::uint64_t thrown_ = 0;
};

/// Genomes live on a torus, row after row.
struct Grid {
    int width = 0;
    int height = 0;

    /// The fittest genome on a random walk of ten steps, or `self` if none there is fitter.
    template <class Real>
    KRENE_INLINE int choose_mate(int self, const Real* fitness, Dice& dice) const {
        int x = self % width;
        int y = self / width;
        int best = self;
        for (int step = 0; step < 10; ++step) {
            const int way = dice.below(4);
            x = (x + width + int{way == 0} - int{way == 1}) % width;
            y = (y + height + int{way == 2} - int{way == 3}) % height;
            best = fitness[y * width + x] > fitness[best] ? y * width + x : best;
        }
        return best;
    }
};

template <class Real>
class Breeder {
public:
    using Genes = Column<Real>;

    /// A new stimulus has this point of the trajectory just inside its corner, by this share of its half-width. On the
    /// very corner, a sense that rests at that value, as a force does at zero, would hold the stimulus at zero.
    static constexpr double corner_inset = 0.1;

    explicit Breeder(const Creature& creature)
        : layout_(creature.layout()), skeleton_(creature.body.figure),
          min_time_constant_(creature.behavior.time_constants->front()),
          max_time_constant_(creature.behavior.time_constants->back()) {}

    KRENE_INLINE void randomise(const Genes& genes, Dice& dice) const {
        for (int pair = 0; pair < layout_.pairs; ++pair) {
            randomise_pair(genes, pair, usual_narrow_senses, dice);
        }
    }

    /// Of ten pairs, two come from `self` and six from `mate`, one takes its stimulus from `self` and its response from
    /// `mate`, and one takes each number from either. Which pairs those are is random.
    KRENE_INLINE void cross(const Genes& self, const Genes& mate, const Genes& child, Dice& dice) const {
        enum Kind : std::uint8_t { own, spliced, shuffled, mates };
        const int own_pairs = (layout_.pairs + 2) / 5;
        int left[] = {own_pairs, 1, 1, layout_.pairs - own_pairs - 2};
        for (int pair = 0; pair < layout_.pairs; ++pair) {
            int kind = own;
            for (int draw = dice.below(layout_.pairs - pair); draw >= left[kind]; ++kind) {
                draw -= left[kind];
            }
            --left[kind];
            for (int g = 0; g < layout_.pair_size(); ++g) {
                const bool is_own = kind == own || (kind == spliced && g < layout_.stimulus_size()) ||
                                    (kind == shuffled && dice.below(2) == 0);
                child[layout_.first(pair) + g] = (is_own ? self : mate)[layout_.first(pair) + g];
            }
        }
    }

    /// One pair creeps, and another is drawn afresh. Its sensitive region has a corner at the first of the `glimpses`,
    /// and extends toward the second, so it neither misses the trajectory nor covers all of it.
    KRENE_INLINE void mutate(const Genes& genes, const Column<Real>& glimpses, Dice& dice) const {
        const int fresh = creep_and_renew(genes, usual_narrow_senses, dice);
        for (int s = 0; s < layout_.senses(); ++s) {
            const double corner = glimpses[s];
            const double toward = glimpses[layout_.senses() + s];
            const bool extends_up = toward == corner ? corner < 0.5 : toward > corner;
            const double reach = (1 - corner_inset) / genes[layout_.sharpness(fresh, s)];
            genes[layout_.center(fresh, s)] = Real(extends_up ? corner + reach : corner - reach);
        }
    }

    /// The mutation of the start, which is skewed toward gaits of several steps. Most random creatures make one move
    /// and stall. The new stimulus is narrow and centred on the senses at the `end`, so it tends to prevail just there,
    /// and to add a move to those that the creature has.
    KRENE_INLINE void add_a_move(const Genes& genes, const Column<Real>& end, Dice& dice) const {
        const int fresh = creep_and_renew(genes, 2 * usual_narrow_senses, dice);
        for (int s = 0; s < layout_.senses(); ++s) {
            genes[layout_.center(fresh, s)] = end[s];
        }
    }

private:
    /// On average, however many senses there are. A box that is narrow in all would never be entered.
    static constexpr int usual_narrow_senses = 2;

    /// Returns the pair that is new.
    KRENE_INLINE int creep_and_renew(const Genes& genes, int narrow_senses, Dice& dice) const {
        const int crept = dice.below(layout_.pairs);
        const int fresh = (crept + 1 + dice.below(layout_.pairs - 1)) % layout_.pairs;
        creep(genes, crept, dice);
        randomise_pair(genes, fresh, narrow_senses, dice);
        return fresh;
    }

    KRENE_INLINE void randomise_pair(const Genes& genes, int pair, int narrow_senses, Dice& dice) const {
        for (int s = 0; s < layout_.senses(); ++s) {
            const bool is_narrow = dice.below(layout_.senses()) < narrow_senses;
            genes[layout_.center(pair, s)] = Real(dice.uniform(0, 1));
            genes[layout_.sharpness(pair, s)] =
                Real(is_narrow ? dice.log_uniform(1, 8) : dice.uniform(GenomeLayout::min_sharpness, 1));
        }
        for (int j = 0; j < layout_.joints; ++j) {
            const auto& link = skeleton_.links[j + 1];
            genes[layout_.target(pair, j)] = Real(dice.uniform(link.min_angle, link.max_angle));
        }
        genes[layout_.time_constant(pair)] = Real(dice.log_uniform(min_time_constant_, max_time_constant_));
    }

    /// Changes each number by up to a quarter of its scale.
    KRENE_INLINE void creep(const Genes& genes, int pair, Dice& dice) const {
        const auto nudge = [&](int gene, double scale, double low, double high) {
            genes[gene] = Real(min(max(genes[gene] + scale * dice.uniform(-0.25, 0.25), low), high));
        };
        for (int s = 0; s < layout_.senses(); ++s) {
            const int sharpness = layout_.sharpness(pair, s);
            nudge(layout_.center(pair, s), 0.5 / max(double{genes[sharpness]}, 1.0), -2, 3);
            nudge(sharpness, genes[sharpness] / 2, GenomeLayout::min_sharpness, GenomeLayout::max_sharpness);
        }
        for (int j = 0; j < layout_.joints; ++j) {
            const auto& link = skeleton_.links[j + 1];
            nudge(layout_.target(pair, j), link.max_angle - link.min_angle, link.min_angle, link.max_angle);
        }
        const int time_constant = layout_.time_constant(pair);
        nudge(time_constant, genes[time_constant], min_time_constant_, max_time_constant_);
    }

    GenomeLayout layout_;
    linkage::Skeleton<Real> skeleton_;
    double min_time_constant_;
    double max_time_constant_;
};

} // namespace krene::search
