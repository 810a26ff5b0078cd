#include <krene/search/replay.hpp>

#include <krene/core/clock.hpp>
#include <krene/core/error.hpp>
#include <krene/search/arena.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace krene::search {
namespace {

template <class Real>
Population<Real> population_of(const Creature& creature, std::span<const Genome> genomes) {
    std::vector<double> genes;
    for (const Genome& genome : genomes) {
        if (std::ssize(genome) != creature.layout().size()) {
            throw InputError("the genome is of another creature");
        }
        genes.insert(genes.end(), genome.begin(), genome.end());
    }
    const Population<Real> population(creature.layout(), static_cast<int>(genomes.size()));
    population.genes.upload(genes);
    return population;
}

template <class Real>
std::vector<double> evaluate(const Creature& creature, std::span<const Genome> genomes) {
    const Population<Real> population = population_of<Real>(creature, genomes);
    Arena<Real>(creature, population.size()).evaluate(population);
    return population.fitness.download();
}

Frame lines_through(std::span<const Posture::Vector> points, double time) {
    std::vector<double> coordinates;
    for (const auto& [x, y] : points) {
        coordinates.insert(coordinates.end(), {x, y, 0});
    }
    return {.time = time,
            .points = {.name = "points", .components = 3, .values = coordinates},
            .fields = {},
            .cells = FrameCells{.kind = FrameCells::Kind::line, .corners = {}}};
}

template <class Real>
class ReplayIn final : public Replay {
public:
    ReplayIn(const Creature& creature, const Genome& genome)
        : creature_(creature), dynamics_(creature.body), arena_(creature, 1),
          population_(population_of<Real>(creature, {&genome, 1})), life_("search: replayed life", 1),
          seen_(Kokkos::create_mirror_view(life_)), clock_(creature.body.step()) {
        advance(0);
    }

    void step(double /*target*/) override { take_steps(1); }

    void take_steps(std::int64_t count) override {
        const std::int64_t first = clock_.steps();
        while (clock_.steps() < first + count) {
            clock_.tick(0, 0);
        }
        advance(first);
        if (!std::isfinite(posture_.fitness + posture_.points[0][0] + posture_.points[0][1])) {
            throw RunError(fmt::format("step {}, at {:.6g} s: the figure's position is no longer finite; its speed or "
                                       "its spin is too great",
                                       steps(), time()));
        }
    }

    [[nodiscard]] const Posture& posture() const override { return posture_; }
    [[nodiscard]] bool reached(double target) const override { return clock_.reached(target); }
    [[nodiscard]] double time() const override { return clock_.time(); }
    [[nodiscard]] std::int64_t steps() const override { return clock_.steps(); }
    [[nodiscard]] std::int64_t particles() const override { return std::ssize(posture_.points); }
    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return {}; }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return search::probe_columns(creature_); }

    [[nodiscard]] std::vector<double> sample_probes() override {
        const Posture& now = posture_;
        std::vector<double> values{now.fitness,     now.center[0],        now.center[1], now.velocity[0],
                                   now.velocity[1], now.angular_momentum, now.clearance, static_cast<double>(now.pair)};
        values.insert(values.end(), now.angles.begin(), now.angles.end());
        values.insert(values.end(), now.forces.begin(), now.forces.end());
        return values;
    }

    void snapshot(Frame& frame) override {
        frame = lines_through(posture_.points, time());
        for (int k = 0; k < dynamics_.skeleton.rods; ++k) {
            frame.cells->corners.insert(frame.cells->corners.end(), {dynamics_.skeleton.links[k].base, k + 1});
        }
        std::vector<std::int64_t> ids(posture_.points.size());
        std::iota(ids.begin(), ids.end(), 0);
        frame.fields = {{.name = "id", .values = ids}, {.name = "force", .values = posture_.forces}};
    }

    /// The ground reaches from behind the start to beyond the figure.
    void snapshot_series(int series, Frame& frame) override {
        if (series == 0) {
            snapshot(frame);
            return;
        }
        const double reach = 2 * creature_.body.figure.length();
        const double x = posture_.center[0];
        const auto outline = creature_.body.ground_outline(std::min(x, 0.0) - reach, std::max(x, 0.0) + reach);
        frame = lines_through(outline, time());
        for (int k = 1; k < std::ssize(outline); ++k) {
            frame.cells->corners.insert(frame.cells->corners.end(), {k - 1, k});
        }
    }

    /// One lane stands for all, however many a back end has.
    void keep(Archive& archive) override {
        clock_.keep(archive);
        auto* const fields = reinterpret_cast<Lanes<Real>*>(&seen_(0));
        for (std::size_t k = 0; k < offsetof(Life<Real>, supports) / sizeof(Real) + linkage::max_points; ++k) {
            Real value = least_lane(fields[k]);
            archive("life", value);
            fields[k] = value;
        }
        archive("decisions", seen_(0).decisions);
        Kokkos::deep_copy(life_, seen_);
        observe();
    }

private:
    void advance(std::int64_t first) {
        arena_.advance(population_, first, clock_.steps(), life_);
        Kokkos::deep_copy(seen_, life_);
        observe();
    }

    void observe() {
        // Every lane holds the one genome.
        const auto number = [](const Lanes<Real>& lanes) -> double { return least_lane(lanes); };
        const auto vector = [&](const Vec<Lanes<Real>, 2>& v) { return Posture::Vector{number(v[0]), number(v[1])}; };
        const auto& body = seen_(0).body;
        const double mass = creature_.body.figure.mass();
        posture_ = {.center = vector(body.center),
                    .velocity = vector(body.velocity),
                    .angular_momentum = mass * number(body.angular_momentum),
                    .clearance = number(dynamics_.clearance(body)),
                    .fitness = number(seen_(0).tally.fitness),
                    .pair = static_cast<int>(number(seen_(0).pair))};
        for (int j = 0; j < dynamics_.skeleton.joints(); ++j) {
            posture_.angles.push_back(number(body.joints[j].angle));
        }
        for (int i = 0; i < dynamics_.skeleton.points(); ++i) {
            posture_.points.push_back(vector(body.point(i)));
            posture_.forces.push_back(mass * number(body.support(i)) / creature_.body.step());
        }
    }

    Creature creature_;
    linkage::Dynamics<Real> dynamics_;
    Arena<Real> arena_;
    Population<Real> population_;
    typename Arena<Real>::Lives life_;
    typename Arena<Real>::Lives::host_mirror_type seen_;
    Clock clock_;
    Posture posture_;
};

bool is_single(const Creature& creature) {
    return creature.body.definition.precision == linkage::Precision::single;
}

} // namespace

std::unique_ptr<Replay> make_replay(const Creature& creature, const Genome& genome) {
    if (is_single(creature)) {
        return std::make_unique<ReplayIn<float>>(creature, genome);
    }
    return std::make_unique<ReplayIn<double>>(creature, genome);
}

std::int64_t replay_bytes(const Creature& creature) {
    constexpr std::int64_t row_bytes = 64;
    return std::int64_t{sizeof(Life<Lanes<double>>)} + (row_bytes * creature.layout().size());
}

std::vector<std::string> probe_columns(const Creature& creature) {
    std::vector<std::string> columns{"fitness",    "center.x",         "center.y",  "velocity.x",
                                     "velocity.y", "angular_momentum", "clearance", "pair"};
    const std::vector<std::string> senses = creature.sense_names();
    columns.insert(columns.end(), senses.begin(), senses.end() - 2); // The angles and the forces
    return columns;
}

std::vector<double> fitness_of(const Creature& creature, std::span<const Genome> genomes) {
    return is_single(creature) ? evaluate<float>(creature, genomes) : evaluate<double>(creature, genomes);
}

} // namespace krene::search
