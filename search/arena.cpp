#include <krene/search/arena.hpp>

#include <algorithm>
#include <limits>

namespace krene::search {
namespace {

/// The columns of a table that a block of lanes works on.
template <class Real>
struct BlockColumns {
    const Table<Real>& table;
    Block<Real> block;

    KRENE_INLINE Lanes<Real> operator[](int row) const { return block.load(table.row(row)); }
};

template <class Real>
struct Rollouts {
    using T = Lanes<Real>;

    linkage::Dynamics<Real> dynamics;
    Senses<Real> senses;
    Judge<Real> judge;
    GenomeLayout layout;
    double steps_per_decision;
    Population<Real> population;
    Table<Real> weights;
    std::int64_t first_step = 0;
    std::int64_t last_step;
    std::int64_t glimpsed[2]{-1, -1}; ///< Decisions.
    typename Arena<Real>::Lives lives;
    Real last_place = -std::numeric_limits<Real>::infinity();

    Rollouts(const Creature& creature, const Population<Real>& genomes, const Table<Real>& stimulus_weights)
        : dynamics(creature.body), senses(creature), judge(creature), layout(creature.layout()),
          steps_per_decision(std::max(*creature.behavior.interval / creature.body.step(), 1.0)), population(genomes),
          weights(stimulus_weights), last_step(creature.body.steps()) {}

    KRENE_FLATTEN void operator()(const Block<Real>& block) const {
        Life<T> life{};
        if (first_step == 0) {
            begin(life);
        } else {
            life = lives(block.number);
        }
        for (std::int64_t step = first_step; step < last_step; ++step) {
            if (static_cast<double>(step) + 0.5 > static_cast<double>(life.decisions) * steps_per_decision) {
                decide(block, life);
            }
            dynamics.advance(life.body);
            judge.update(dynamics, life.body, life.tally);
            for (int i = 0; i < dynamics.skeleton.points(); ++i) {
                life.supports[i] = life.supports[i] + life.body.support(i);
            }
        }
        // Zero times anything finite is zero, and a NaN compares with nothing.
        const T zero = T(0) * (life.tally.fitness + dot(life.body.center, life.body.shape[0]));
        block.store(population.fitness.row(0), select(zero < T(1), life.tally.fitness, T(last_place)));
        if (lives.size() > 0) {
            lives(block.number) = life;
        }
    }

    KRENE_INLINE void begin(Life<T>& life) const {
        dynamics.start(life.body);
        life.tally = judge.start(dynamics, life.body);
        life.pair = -1;
        life.decisions = 0;
        forget_supports(life);
    }

    KRENE_INLINE void forget_supports(Life<T>& life) const {
        for (int i = 0; i < dynamics.skeleton.points(); ++i) {
            life.supports[i] = 0;
        }
    }

    KRENE_INLINE void decide(const Block<Real>& block, Life<T>& life) const {
        T felt[GenomeLayout::max_senses];
        senses.read(dynamics, life.body, life.supports, felt);
        forget_supports(life);
        life.pair = respond(layout, BlockColumns<Real>{population.genes, block}, BlockColumns<Real>{weights, block},
                            felt, life.pair, life.body);
        for (int moment = 0; moment < 2; ++moment) {
            for (int s = 0; life.decisions == glimpsed[moment] && s < layout.senses(); ++s) {
                block.store(population.glimpses.row(moment * layout.senses() + s), felt[s]);
            }
        }
        ++life.decisions;
    }
};

template <class Real>
void launch(const Rollouts<Real>& rollouts) {
    const GenomeLayout layout = rollouts.layout;
    const Table<Real> genes = rollouts.population.genes;
    const Table<Real> weights = rollouts.weights;
    if (rollouts.first_step == 0) {
        Kokkos::parallel_for(
            "search: weigh stimuli", genes.columns(), KOKKOS_LAMBDA(int genome) {
                for (int pair = 0; pair < layout.pairs; ++pair) {
                    weights.row(pair)[genome] = Real(stimulus_weight(layout, genes.column(genome), pair));
                }
            });
    }
    for_each_block<Real>("search: rollouts", {genes.columns()}, rollouts);
}

} // namespace

template <class Real>
Arena<Real>::Arena(const Creature& creature, int population_size)
    : creature_(creature), weights_("search: stimulus weights", creature.behavior.pairs, population_size) {}

template <class Real>
void Arena<Real>::evaluate(const Population<Real>& population, Moments moments) const {
    Rollouts<Real> rollouts(creature_, population, weights_);
    const double decisions = std::ceil((static_cast<double>(rollouts.last_step) - 0.5) / rollouts.steps_per_decision);
    rollouts.glimpsed[0] = static_cast<std::int64_t>(moments.first * decisions);
    rollouts.glimpsed[1] = static_cast<std::int64_t>(moments.second * decisions);
    launch(rollouts);
}

template <class Real>
void Arena<Real>::advance(const Population<Real>& population, std::int64_t first, std::int64_t last,
                          const Lives& lives) const {
    Rollouts<Real> rollouts(creature_, population, weights_);
    rollouts.first_step = first;
    rollouts.last_step = last;
    rollouts.lives = lives;
    launch(rollouts);
}

template class Arena<float>;
template class Arena<double>;

} // namespace krene::search
