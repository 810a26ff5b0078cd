#include <krene/core/error.hpp>
#include <krene/core/geometry/solid.hpp>
#include <krene/core/saved_state.hpp>
#include <krene/physics/flock/flock.hpp>
#include <krene/tests/physics/gradients.hpp>
#include <krene/tests/physics/sph_support.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace krene::test {
namespace {

using flock::BoidState;
using flock::Definition;
using Point = Vec<double, 3>;

constexpr double degree = std::numbers::pi / 180;

Point point(const Triple& triple) {
    return vec<double, 3>(triple);
}

double length(const Point& vector) {
    return std::sqrt(norm_squared(vector));
}

Definition cube(int dimensions, int count, double side, bool wraps) {
    Definition definition;
    definition.dimensions = dimensions;
    definition.domain = {{}, {side, side, dimensions == 3 ? side : 0}, {wraps, wraps, wraps && dimensions == 3}};
    definition.flock.count = count;
    definition.time.end = 1000;
    return definition;
}

std::vector<BoidState> boids_of(flock::Flock& model) {
    std::vector<std::int64_t> ids(model.particles());
    std::iota(ids.begin(), ids.end(), 0);
    return model.read(ids);
}

Point shortest(const Definition& definition, Point offset) {
    for (int a = 0; a < 3; ++a) {
        offset[a] = definition.domain.periodic[a] ? std::remainder(offset[a], definition.domain.max[a]) : offset[a];
    }
    return offset;
}

/// The equations of docs/flocks.md over all pairs, for a wrapping domain with round obstacles.
class Reference {
public:
    Reference(const Definition& filled, std::vector<BoidState> boids)
        : d_(filled), f_(d_.flock), boids_(std::move(boids)) {
        for (BoidState& boid : boids_) {
            for (int a = 0; a < 3; ++a) {
                boid.position[a] += *d_.time.step * boid.velocity[a];
            }
        }
    }

    [[nodiscard]] Point position(int i) const { return point(boids_[i].position); }

    [[nodiscard]] Point velocity(int i) const {
        const double pace = i < f_.count ? 1 : *f_.predator_speed / f_.speed;
        const double speed = length(point(boids_[i].velocity));
        const Point heading = 1 / speed * point(boids_[i].velocity);
        const Point steering = from_others(i, heading) + from_surroundings(i);
        const double rate = pace * f_.speed / f_.radius * *d_.time.step;
        const double along = dot(steering, heading);
        const Point across = steering - along * heading;
        const double angle = std::min(std::atan(rate * length(across)), *f_.turn_rate * *d_.time.step * degree);
        const Point turned = std::cos(angle) * heading + std::sin(angle) / std::max(length(across), 1e-300) * across;
        return std::clamp(speed + rate * (pace * f_.speed * (1 + along) - speed), pace * *f_.min_speed,
                          pace * *f_.max_speed) *
               turned;
    }

private:
    [[nodiscard]] Point from_others(int i, const Point& heading) const {
        const auto& [cohesion, alignment, separation, avoidance, seeking, fear, chase] = f_.weights;
        std::vector<std::pair<double, int>> others;
        for (int j = 0; j < std::ssize(boids_); ++j) {
            const double distance = length(shortest(d_, position(j) - position(i)));
            if (j != i && (f_.nearest || distance < f_.radius)) {
                others.emplace_back(distance, j);
            }
        }
        std::sort(others.begin(), others.end());
        others.resize(f_.nearest.value_or(others.size()));

        double total = 0.1;
        Point social{};
        Point repulsion{};
        for (const auto& [distance, j] : others) {
            const Point toward = 1 / distance * shortest(d_, position(j) - position(i));
            const double near = f_.nearest ? 1 : 1 - square(distance / f_.radius);
            const double edge = std::cos(f_.field_of_view / 2 * degree);
            const double seen = (dot(toward, heading) - edge) / (std::cos(0.45 * f_.field_of_view * degree) - edge);
            const double weight = j < f_.count ? near * (f_.field_of_view < 360 ? std::clamp(seen, 0.0, 1.0) : 1) : 0;
            total += weight;
            social += weight * (i < f_.count ? cohesion : 4 * chase) * distance / f_.radius * toward;
            if (i < f_.count) {
                social += weight * alignment / f_.speed * (point(boids_[j].velocity) - point(boids_[i].velocity));
                repulsion -= (separation * std::max(*f_.separation_radius / distance - 1, 0.0) +
                              (j < f_.count ? 0 : 8 * fear * near)) *
                             toward;
            }
        }
        return 1 / total * social + repulsion;
    }

    [[nodiscard]] Point from_surroundings(int i) const {
        Point sum{};
        for (const flock::Obstacle& obstacle : d_.obstacles) {
            const auto& ball = std::get<Sphere>(obstacle.shape);
            const Point away = shortest(d_, position(i) - point(ball.center));
            sum += 8 * f_.weights[3] * square(std::max(1 - (length(away) - ball.radius) / *f_.sight, 0.0)) /
                   length(away) * away;
        }
        for (const flock::Goal& goal : d_.goals) {
            const Point toward = shortest(d_, point(goal.at) - position(i));
            sum += (i < f_.count ? f_.weights[4] * goal.weight / std::hypot(length(toward), f_.radius) : 0) * toward;
        }
        return sum;
    }

    const Definition& d_;
    const flock::Settings& f_;
    std::vector<BoidState> boids_;
};

/// Every rule is at work. The seed picks the dimensions, the relation and the structure in turn.
Definition busy_flock(unsigned seed, bool wraps) {
    Random random(seed);
    const int dimensions = 2 + static_cast<int>(seed % 2);
    Definition definition = cube(dimensions, 150, dimensions == 2 ? 24 : 13, wraps);
    const auto place = [&](double at) { return Triple{at, at + 1, dimensions == 3 ? at : 0}; };
    definition.precision = Precision::double_;
    definition.flock.seed = static_cast<int>(seed);
    definition.flock.nearest = seed % 3 == 0 ? std::optional(random.integer(1, 9)) : std::nullopt;
    definition.neighbors = seed % 3 == 1 ? Structure::hash : Structure::tree;
    definition.flock.field_of_view = seed % 4 == 0 ? 360 : random.real(90, 350);
    std::generate(definition.flock.weights.begin(), definition.flock.weights.end(),
                  [&] { return random.real(0.3, 2); });
    definition.obstacles = {{Sphere{place(6), 1.5}}};
    definition.goals = {{place(3), 0.4}};
    definition.predators = {{place(2)}, {place(10)}};
    return definition;
}

TEST(Flock, AStepEqualsAllPairs) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        const Definition definition = flock::plan(busy_flock(seed, true)).definition;
        const auto model = flock::make_model(definition);
        run_until(*model, 1.5);
        const Reference reference(definition, boids_of(*model));
        model->step(1000);
        const std::vector<BoidState> boids = boids_of(*model);
        for (int i = 0; i < std::ssize(boids); ++i) {
            ASSERT_LT(length(shortest(definition, point(boids[i].position) - reference.position(i))), 1e-12) << i;
            ASSERT_LT(length(point(boids[i].velocity) - reference.velocity(i)), 1e-10) << i;
        }
    }
}

TEST(Flock, ProbesEqualBruteForceAndTheFrameHasHeadings) {
    Definition definition = busy_flock(1, true);
    definition.probes = {
        {"order", ProbeKind::polarisation}, {"gap", ProbeKind::nearest}, {"one", ProbeKind::position, {}, 17}};
    const auto model = flock::make_model(definition);
    run_until(*model, 2);
    const std::vector<BoidState> boids = boids_of(*model);
    Point headings{};
    double gaps = 0;
    for (int i = 0; i < definition.flock.count; ++i) {
        headings += 1 / length(point(boids[i].velocity)) * point(boids[i].velocity);
        double gap = 1e9;
        for (int j = 0; j < std::ssize(boids); ++j) {
            gap = std::min(
                gap, j == i ? gap : length(shortest(definition, point(boids[i].position) - point(boids[j].position))));
        }
        gaps += gap;
    }
    const auto [x, y, z] = boids[17].position;
    EXPECT_THAT(model->sample_probes(),
                testing::Pointwise(testing::DoubleNear(1e-12), {length(headings) / 150, gaps / 150, x, y, z}));

    Frame frame;
    model->snapshot(frame);
    ASSERT_EQ(frame.fields[2].name, "heading");
    const Point velocity = point(boids[std::get<std::vector<std::int64_t>>(frame.fields[0].values)[0]].velocity);
    EXPECT_NEAR(dot(vec<double, 3>(std::get<std::vector<double>>(frame.fields[2].values)), velocity), length(velocity),
                1e-12);
}

TEST(Flock, RandomHeadingsPolariseWithoutCollapsing) {
    for (int seed = 1; seed <= 4; ++seed) {
        Definition definition = seed % 2 == 0 ? cube(2, 400, 60, true) : cube(3, 1000, 40, true);
        definition.flock.seed = seed;
        definition.flock.nearest = seed > 2 ? std::optional(7) : std::nullopt;
        definition.probes = {{"order", ProbeKind::polarisation}, {"gap", ProbeKind::nearest}};
        const auto model = flock::make_model(definition);
        EXPECT_LT(model->sample_probes()[0], 0.15);
        while (model->time() < 300 && model->sample_probes()[0] <= 0.9) {
            run_until(*model, model->time() + 10);
        }
        EXPECT_GT(model->sample_probes()[0], 0.9) << seed;
        EXPECT_GT(model->sample_probes()[1], 1) << seed;
    }
}

TEST(Flock, BoidsKeepToTheirLimitsAndOutOfSolids) {
    for (const double avoidance : {1.0, 0.0}) {
        Definition definition = cube(3, 300, 30, false);
        definition.flock.weights[3] = avoidance;
        definition.obstacles = {
            {Sphere{{15, 15, 15}, 5}}, {Box{{0, 0, 0}, {8, 30, 6}}}, {Cylinder{{22, 8, 0}, {22, 8, 30}, 2}}};
        definition.goals = {{{15, 15, 15}, 0.5}};
        const auto model = flock::make_model(definition);
        int sharp_turns = 0;
        for (std::vector<BoidState> before = boids_of(*model); model->steps() < 500;) {
            model->step(1000);
            const std::vector<BoidState> boids = boids_of(*model);
            for (std::size_t i = 0; i < boids.size(); ++i) {
                for (const flock::Obstacle& obstacle : definition.obstacles) {
                    ASSERT_GT((Solid<double, 3>::from(obstacle.shape, {}).proximity(point(boids[i].position)).distance),
                              0);
                }
                ASSERT_THAT(boids[i].position, testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(30))));
                const Point now = point(boids[i].velocity);
                const Point then = point(before[i].velocity);
                ASSERT_NEAR(length(now), 5, 2.5001);
                sharp_turns += count(dot(now, then) < std::cos(0.2001) * length(now) * length(then));
            }
            before = boids;
        }
        // Only a boid that strikes a surface turns faster than its limit, and one that looks ahead hardly ever does.
        EXPECT_EQ(sharp_turns < 100, avoidance > 0) << sharp_turns;
    }
}

TEST(Flock, CrossesAPeriodicFaceAsIfItWereNotThere) {
    const auto flown = [](double side) {
        Definition definition = cube(3, 100, side, true);
        definition.precision = Precision::double_;
        definition.flock.start = Sphere{{22, 22, 22}, 6};
        definition.flock.heading = Triple{1, 1, 1};
        const auto model = flock::make_model(definition);
        run_until(*model, 8);
        return boids_of(*model);
    };
    const auto wrapped = flown(36);
    const auto open = flown(200);
    for (std::size_t i = 0; i < open.size(); ++i) {
        EXPECT_GT(open[i].position[0], 36);
        EXPECT_LT(length(shortest(cube(3, 1, 36, true), point(wrapped[i].position) - point(open[i].position))), 1e-6);
    }
}

TEST(Flock, LoneAndCoincidentBoidsFlyStraight) {
    for (const int count : {1, 2, 1200}) {
        for (const std::optional<int> nearest : {std::optional<int>(), std::optional(7)}) {
            Definition definition = cube(3, count, 40, true);
            definition.flock.nearest = nearest;
            const auto model = flock::make_model(definition);
            std::vector<std::int64_t> ids(count);
            std::iota(ids.begin(), ids.end(), 0);
            model->write(ids, std::vector<BoidState>(count, {{1, 2, 3}, {5, 0, 0}}));
            run_until(*model, 0.4);
            for (const BoidState& boid : boids_of(*model)) {
                ASSERT_LT(length(point(boid.position) - Point{3, 2, 3}), 1e-4);
            }
        }
    }
}

TEST(Flock, AGoalGathersBoids) {
    const auto mean_distance = [](double seeking) {
        Definition definition = cube(2, 300, 80, false);
        definition.goals = {{{40, 40, 0}, 0.3}};
        definition.flock.weights[4] = seeking;
        const auto model = flock::make_model(definition);
        double sum = 0;
        for (int second = 21; second <= 120; ++second) {
            run_until(*model, second);
            for (const BoidState& boid : boids_of(*model)) {
                sum += length(point(boid.position) - Point{40, 40, 0});
            }
        }
        return sum;
    };
    EXPECT_LT(mean_distance(1), 0.8 * mean_distance(0));
}

/// In a crowd that it cannot leave, and over flights too short for chaos.
TEST(Flock, BoidsKeepAPredatorAtBay) {
    const auto mean_nearest = [](double fear) {
        Definition definition = cube(2, 300, 30, true);
        definition.predators = {{{15, 15, 0}}};
        definition.flock.weights[5] = fear;
        double sum = 0;
        for (definition.flock.seed = 1; definition.flock.seed <= 20; ++definition.flock.seed) {
            const auto model = flock::make_model(definition);
            run_until(*model, 1);
            const auto boids = boids_of(*model);
            double nearest = 1e9;
            for (int i = 0; i < 300; ++i) {
                nearest = std::min(nearest, length(point(boids[i].position) - point(boids.back().position)));
            }
            sum += nearest;
        }
        return sum;
    };
    EXPECT_GT(mean_nearest(1), 1.15 * mean_nearest(0));
}

TEST(Flock, AHostWritesSingleBoidsAndABadWriteChangesNothing) {
    Definition definition = busy_flock(1, false);
    definition.time.step = 0.04;
    const auto model = flock::make_model(definition);
    run_until(*model, 1);
    const std::vector<std::int64_t> ids{40, 3};
    const BoidState good{{1, 2, 3}, {0, 4, 0}};
    const auto before = boids_of(*model);
    for (const BoidState& bad :
         {BoidState{{-1, 2, 3}}, BoidState{{6, 7, 6}}, BoidState{{1, 2, 3}, {std::nan(""), 0, 0}}}) {
        EXPECT_THROW(model->write(ids, std::vector{good, bad}), InputError);
    }
    EXPECT_THROW(model->write(std::vector<std::int64_t>{3, 3}, std::vector{good, good}), InputError);
    EXPECT_THROW(std::ignore = model->read(std::vector<std::int64_t>{152}), InputError);
    EXPECT_EQ(boids_of(*model)[40].position, before[40].position);

    model->write(ids, std::vector{good, BoidState{{11, 2, 3}}});
    EXPECT_EQ(boids_of(*model)[41].position, before[41].position);
    model->step(1000);
    const auto after = model->read(ids);
    EXPECT_LT(length(point(after[0].position) - Point{1, 2.16, 3}), 1e-12);
    EXPECT_EQ(after[1].position, (Triple{11, 2, 3}));
    EXPECT_NEAR(length(point(after[1].velocity)), 2.5, 1e-12);
}

TEST(Flock, BoidsAreFoundByIdInAnotherFlocksStateOfTheSameAge) {
    const auto model = flock::make_model(busy_flock(1, false));
    const auto other = flock::make_model(busy_flock(7, false));
    for (int step = 0; step < 3; ++step) {
        model->step(1000);
        other->step(1000);
    }
    const auto expected = boids_of(*other);
    ASSERT_NE(boids_of(*model)[0].position, expected[0].position);
    SavedState(*other).load_into(*model);
    const auto found = boids_of(*model);
    for (std::size_t id = 0; id < expected.size(); ++id) {
        ASSERT_EQ(found[id].position, expected[id].position) << id;
    }
}

Definition probed_flock(unsigned seed) {
    Definition definition = busy_flock(seed, seed % 4 < 2);
    definition.time.end = 0.6;
    definition.target = definition.goals[0].at;
    definition.probes = {{"order", ProbeKind::polarisation},
                         {"gap", ProbeKind::nearest},
                         {"one", ProbeKind::position, {}, 5},
                         {"hawk", ProbeKind::position, {}, 151},
                         {"miss", ProbeKind::distance}};
    return definition;
}

TEST(Flock, GradientsMatchCentralDifferences) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        expect_central_differences(flock::make_batch(probed_flock(seed), 1), 20, 1e-5);
    }
}

TEST(Flock, AWorldsBitsDoNotDependOnItsBatch) {
    for (unsigned seed = 0; seed < 3; ++seed) {
        Experiment alone(flock::make_batch(probed_flock(seed), 1), 20);
        Experiment three(flock::make_batch(probed_flock(seed), 3), 20);
        three.batch().set_parameter("flock.cohesion", 0, std::vector{3.0});
        EXPECT_EQ(three.loss(), alone.loss());
        three.reverse();
        alone.reverse();
        EXPECT_EQ(three.batch().gradient("flock.alignment", 2), alone.batch().gradient("flock.alignment", 0));
    }
}

TEST(Flock, RefusesBadValuesByKey) {
    const std::vector<std::pair<std::string, void (*)(Definition&)>> cases{
        {"flock.count", [](Definition& d) { d.flock.count = 0; }},
        {"flock.count", [](Definition& d) { d.flock.count = 2'000'000'000; }},
        {"flock.radius", [](Definition& d) { d.flock.radius = -1; }},
        {"domain.periodic", [](Definition& d) { d.flock.radius = 21; }},
        {"flock.separation_radius", [](Definition& d) { d.flock.separation_radius = 4; }},
        {"flock.max_speed", [](Definition& d) { d.flock.max_speed = 1; }},
        {"flock.cohesion", [](Definition& d) { d.flock.weights[0] = std::nan(""); }},
        {"flock.heading", [](Definition& d) { d.flock.heading = Triple{}; }},
        {"neighbors", [](Definition& d) { d.flock.nearest = 7, d.neighbors = Structure::hash; }},
        {"obstacle", [](Definition& d) { d.obstacles = {{Sphere{{20, 20, 20}, 50}}}; }},
        {"predator[0].at", [](Definition& d) { d.obstacles = {{Sphere{{}, 5}}}, d.predators = {{{1, 1, 1}}}; }},
        {"probe[0].kind", [](Definition& d) { d.probes = {{"p", ProbeKind::energy}}; }},
        {"probe[0].id", [](Definition& d) { d.probes = {{"p", ProbeKind::position, {}, 10}}; }},
        {"time.step", [](Definition& d) { d.time.step = 1; }},
    };
    for (const auto& [key, spoil] : cases) {
        Definition definition = cube(3, 10, 40, true);
        spoil(definition);
        EXPECT_THAT([&] { flock::plan(definition); },
                    testing::Throws<InputError>(testing::Property(&InputError::key, key)));
    }
}

} // namespace
} // namespace krene::test
