#include <krene/core/error.hpp>
#include <krene/physics/linkage/dynamics.hpp>
#include <krene/tests/physics/figures.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

namespace krene::test {
namespace {

using linkage::Definition;
using testing::HasSubstr;
using Place = std::complex<double>;

constexpr double g = 9.81;

double cross(Place a, Place b) {
    return (std::conj(a) * b).imag();
}

/// A simulated figure, observed through the positions of its named points and the scene's own rods.
template <class Real = double>
class Subject {
public:
    struct Lump {
        double share;
        Place place;
    };

    explicit Subject(const Definition& definition) : plan(linkage::plan(definition)), dynamics(plan) {
        dynamics.start(state);
    }

    void step() {
        dynamics.advance(state);
        time += plan.step();
        ++steps;
    }

    void run(double end) {
        while (time + (plan.step() / 2) < end) {
            step();
        }
    }

    /// A step, with new random targets now and then.
    void flail(Random& random, double least_time_constant = 0.08) {
        if (steps % std::llround(0.15 / plan.step()) == 0) {
            state.time_constant = Real(least_time_constant * random.real(1, 3));
            for (int j = 0; j < plan.figure.joints(); ++j) {
                const auto& link = plan.figure.links[j + 1];
                state.joints[j].target = Real(random.real(link.min_angle, link.max_angle));
            }
        }
        step();
    }

    [[nodiscard]] Place point(const std::string& name) const {
        const int i = plan.figure.point_named("", name);
        return {double{state.center[0]} + state.shape[i][0], double{state.center[1]} + state.shape[i][1]};
    }

    /// Two lumps at Gauss's points have exactly a uniform rod's mass, centre and moment.
    [[nodiscard]] std::vector<Lump> lumps() const {
        std::vector<Lump> all;
        for (const linkage::Rod& rod : plan.definition.rods) {
            for (const double along : {0.5 - std::sqrt(1 / 12.0), 0.5 + std::sqrt(1 / 12.0)}) {
                all.push_back(
                    {rod.mass / 2 / plan.figure.mass(), ((1 - along) * point(rod.from)) + (along * point(rod.to))});
            }
        }
        return all;
    }

    [[nodiscard]] Place center() const {
        Place sum;
        for (const auto& [share, place] : lumps()) {
            sum += share * place;
        }
        return sum;
    }

    [[nodiscard]] double inertia() const {
        const Place middle = center();
        double sum = 0;
        for (const auto& [share, place] : lumps()) {
            sum += share * std::norm(place - middle);
        }
        return sum;
    }

    /// Per unit mass, if its joints are locked.
    [[nodiscard]] double energy() const {
        return (g * center().imag()) + (double{norm_squared(state.velocity)} / 2) +
               (square(double{state.angular_momentum}) / (2 * inertia()));
    }

    linkage::Plan plan;
    linkage::Dynamics<Real> dynamics;
    linkage::State<Real> state{};
    double time = 0;
    std::int64_t steps = 0;
};

linkage::Ground rough_ground(Random& random) {
    linkage::Ground ground{.friction = random.real(0, 1.5), .slope_degrees = random.real(-20, 20)};
    for (double at = -3; at < 3; at += random.real(0.3, 1)) {
        ground.steps.push_back({.at = at, .rise = random.real(-0.3, 0.3)});
    }
    return ground;
}

TEST(Rotation, MatchesTheStandardLibrary) {
    Random random(1);
    for (int trial = 0; trial < 10'000; ++trial) {
        const double angle = static_cast<float>(random.real(-7, 7));
        const Vec<double, 2> fine = rotation_by<double>(angle);
        const Vec<float, 2> coarse = rotation_by<float>(static_cast<float>(angle));
        ASSERT_LT(std::abs(Place(fine[0], fine[1]) - std::polar(1.0, angle)), 2e-15);
        ASSERT_LT(std::abs(Place(coarse[0], coarse[1]) - std::polar(1.0, angle)), 1e-6);
    }
}

TEST(Linkage, StartsAsDrawnAndKeepsItsLengths) {
    Random random(2);
    for (const int rods : {1, 2, 5, 17, linkage::max_rods}) {
        Subject subject(random_figure(random, rods));
        double lowest = 1;
        for (const linkage::Rod& rod : subject.plan.definition.rods) {
            const Place drawn = std::polar(rod.length, rod.angle_degrees * std::numbers::pi / 180);
            EXPECT_LT(std::abs(subject.point(rod.to) - subject.point(rod.from) - drawn), 1e-12);
            lowest = std::min({lowest, subject.point(rod.from).imag(), subject.point(rod.to).imag()});
        }
        EXPECT_NEAR(lowest, 0, 1e-12);
        while (subject.time < 1) {
            subject.flail(random);
        }
        for (const linkage::Rod& rod : subject.plan.definition.rods) {
            EXPECT_NEAR(std::abs(subject.point(rod.to) - subject.point(rod.from)), rod.length, 1e-12);
        }
    }
}

TEST(Linkage, AJointIsCriticallyDampedAndStopsAtItsLimit) {
    Subject subject(chain(2));
    const auto bend = [&] {
        return std::arg((subject.point("2") - subject.point("1")) / (subject.point("1") - subject.point("0")));
    };
    subject.state.joints[0].target = 1;
    subject.state.time_constant = 0.1;
    while (subject.time < 1) {
        subject.step();
        const double x = subject.time / 0.1;
        ASSERT_NEAR(bend(), 1 - ((1 + x) * std::exp(-x)), 1e-8);
    }
    subject.state.joints[0].target = -3;
    subject.run(2);
    EXPECT_NEAR(bend(), -std::numbers::pi / 2, 1e-12);
}

/// The worst departure from its first angular momentum, taken from differences of positions, over 1.2 s of flailing.
double drift_in_flight(const Definition& definition) {
    Random random(3);
    Subject subject(definition);
    const Place start = subject.center();
    const double expected = definition.start.spin * subject.inertia();
    const Place velocity(definition.start.velocity[0], definition.start.velocity[1]);
    double drift = 0;
    double reshaping = 0;
    const double first_inertia = subject.inertia();
    while (subject.time < 1.2) {
        const auto before = subject.lumps();
        const Place center_before = subject.center();
        subject.flail(random);
        const double t = subject.time;
        EXPECT_LT(std::abs(subject.center() - (start + (velocity * t) - Place(0, g * t * t / 2))), 1e-10);

        const auto after = subject.lumps();
        const Place center = subject.center();
        double momentum = 0;
        for (std::size_t k = 0; k < after.size(); ++k) {
            momentum += after[k].share * cross(before[k].place - center_before, after[k].place - center);
        }
        drift = std::max(drift, std::abs((momentum / subject.plan.step() / expected) - 1));
        reshaping = std::max(reshaping, std::abs((subject.inertia() / first_inertia) - 1));
    }
    EXPECT_GT(reshaping, 0.01);
    return drift;
}

TEST(Linkage, InFlightTheCentreIsBallisticAndAngularMomentumConstant) {
    Random random(4);
    for (int trial = 0; trial < 10; ++trial) {
        Definition definition = random_figure(random, random.integer(3, 9));
        definition.start = {
            .height = 30, .velocity = {random.real(-3, 3), random.real(-3, 3)}, .spin = random.real(1, 4)};
        const double coarse = drift_in_flight(definition);
        *definition.time.step /= 4;
        EXPECT_LT(coarse, 3e-4);
        EXPECT_NEAR(drift_in_flight(definition) / coarse, 1 / 16.0, 0.01); // What remains is that of the differences.
    }
}

TEST(Linkage, TwoRodsTurnInFlightAsTheirClosedFormSays) {
    // Equal rods with no angular momentum keep the direction of their bisector.
    Definition definition = chain(2);
    definition.start.height = 30;
    Subject subject(definition);
    subject.state.joints[0].target = 1.2;
    subject.state.time_constant = 0.05;
    subject.run(1.5);
    EXPECT_NEAR(std::arg(subject.point("1") - subject.point("0")), -0.6, 1e-9);
    EXPECT_NEAR(std::arg(subject.point("2") - subject.point("1")), 0.6, 1e-9);
}

TEST(Linkage, OnFrictionlessGroundTheCentreDoesNotMoveSideways) {
    Random random(5);
    for (int trial = 0; trial < 10; ++trial) {
        Definition definition = random_figure(random, random.integer(2, 9));
        Subject gripping(definition);
        definition.ground.friction = 0;
        Subject slipping(definition);
        double travel = 0;
        while (slipping.time < 2) {
            slipping.flail(random);
            gripping.flail(random);
            ASSERT_NEAR(slipping.center().real(), 0, 1e-12);
            travel = std::max(travel, std::abs(gripping.center().real()));
        }
        EXPECT_GT(travel, 0.005);
    }
}

template <class Real>
void expect_no_gain_of_energy(double rounding) {
    Random random(6);
    for (int trial = 0; trial < 60; ++trial) {
        Definition definition = random_figure(random, random.integer(1, 9), 0);
        definition.ground = trial % 2 == 0 ? rough_ground(random) : linkage::Ground{.friction = random.real(0, 1.5)};
        definition.start = {.height = random.real(0.1, 1),
                            .velocity = {random.real(-2, 2), random.real(-2, 2)},
                            .spin = random.real(-10, 10)};
        Subject<Real> subject(definition);
        const double first = subject.energy();
        double least = first;
        while (subject.time < 2) {
            subject.step();
            ASSERT_LE(subject.energy(), least + rounding) << "trial " << trial << " at " << subject.time;
            least = std::min(least, subject.energy());
        }
        EXPECT_LT(subject.energy(), first - 0.1);
    }
}

TEST(Linkage, ALockedFigureNeverGainsEnergy) {
    expect_no_gain_of_energy<double>(1e-10);
    expect_no_gain_of_energy<float>(5e-4); // What lifts it by 0.05 mm
}

TEST(Linkage, ALockedFigureSlidesFromTheSlopeThatItsFrictionPredicts) {
    Random random(7);
    for (int trial = 0; trial < 20; ++trial) {
        const double friction = random.real(0.1, 1);
        const double side = random.flip() ? 1 : -1;
        for (const double excess : {-0.2, 0.2, 10.0}) {
            const double degrees = (std::atan(friction) * 180 / std::numbers::pi) + excess;
            Definition definition = chain(2 + (trial % 4)); // A low arch, or a flat chain
            for (linkage::Rod& rod : definition.rods) {
                rod.angle_degrees = side * degrees;
            }
            definition.rods.front().angle_degrees += trial % 3 == 0 ? 0 : 20;
            definition.rods.back().angle_degrees -= trial % 3 == 0 ? 0 : 20;
            definition.ground = {.friction = friction, .slope_degrees = side * degrees};

            Subject<float> subject(definition);
            subject.run(0.5);
            const Place before = subject.center();
            const double speed = std::hypot(subject.state.velocity[0], subject.state.velocity[1]);
            subject.run(1.5);
            const double slope = degrees * std::numbers::pi / 180;
            const double acceleration = std::max(0.0, g * (std::sin(slope) - (friction * std::cos(slope))));
            const double expected = excess > 0 ? speed + (acceleration / 2) : 0;
            EXPECT_NEAR(std::abs(subject.center() - before), expected, 2e-4 + (0.01 * expected))
                << "trial " << trial << ", " << excess;
        }
    }
}

TEST(Linkage, ARodTopplesAboutItsFootAsAPendulum) {
    Definition definition = chain(1);
    definition.rods[0].length = 1;
    definition.rods[0].angle_degrees = 80;
    definition.ground.friction = 2;
    definition.time.step = 1e-4;
    Subject subject(definition);
    const Place foot = subject.point("0");
    const auto elevation = [&] { return std::arg(subject.point("1") - foot); };
    const double first = elevation();
    while (elevation() > 0.8) {
        subject.step();
    }
    EXPECT_LT(std::abs(subject.point("0") - foot), 1e-4);
    EXPECT_NEAR(-subject.state.angular_momentum * 12, std::sqrt(3 * g * (std::sin(first) - std::sin(elevation()))),
                2e-3);
}

TEST(Linkage, ARiserStopsASliderAndADropLetsItFall) {
    for (const double side : {-1.0, 1.0}) {
        const auto slide = [&](double rise) {
            Definition definition = chain(2);
            definition.ground = {.friction = 0, .steps = {{.at = side, .rise = side * rise}}};
            definition.start.velocity = {3 * side, 0};
            Subject<float> subject(definition);
            const double height = subject.center().imag();
            subject.run(2);
            return subject.center() - Place(0, height);
        };
        EXPECT_LT(std::abs(slide(0.1) - Place(0.8 * side, 0)), 1e-3);
        EXPECT_NEAR(side * slide(0).real(), 6, 1e-3);
        EXPECT_GT(side * slide(-0.1).real(), 5);
        EXPECT_NEAR(slide(-0.1).imag(), -0.1, 1e-3);
    }
}

/// How far a point lies inside the polygon of the ground.
double depth_of(Place point, const linkage::Plan& plan) {
    const auto outline = plan.ground_outline(-1000, 1000);
    double distance = HUGE_VAL;
    bool is_inside = false;
    for (std::size_t k = 1; k < outline.size(); ++k) {
        const Place from(outline[k - 1][0], outline[k - 1][1]);
        const Place edge = Place(outline[k][0], outline[k][1]) - from;
        const double along = std::clamp(((point - from) / edge).real(), 0.0, 1.0);
        distance = std::min(distance, std::abs(point - from - (along * edge)));
        is_inside |= point.real() >= from.real() && point.real() < outline[k][0] && cross(edge, point - from) < 0;
    }
    return is_inside ? distance : 0;
}

TEST(Linkage, NoPointSinksFarIntoRoughGround) {
    Random random(8);
    for (int trial = 0; trial < 40; ++trial) {
        Definition definition = random_figure(random, random.integer(2, 9));
        definition.ground = rough_ground(random);
        Subject<float> subject(definition);
        double deepest = 0;
        while (subject.time < 5) {
            subject.flail(random, 0.12);
            for (const std::string& name : subject.plan.figure.points) {
                deepest = std::max(deepest, depth_of(subject.point(name), subject.plan));
            }
        }
        EXPECT_LT(deepest, 0.01 * subject.plan.figure.length()) << "trial " << trial;
    }
}

std::string refusal_after(const std::function<void(Definition&)>& edit) {
    Definition definition = chain(3);
    edit(definition);
    try {
        linkage::plan(definition);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Figure, FaultsAreRefusedByName) {
    const auto with_rod = [](const char* from, const char* to) {
        return refusal_after([&](Definition& d) { d.rods.push_back({"extra", from, to, 1, 1}); });
    };
    EXPECT_THAT(with_rod("3", "0"), HasSubstr("rod[3]: the rod \"extra\" closes a cycle"));
    EXPECT_THAT(with_rod("2", "2"), HasSubstr("\"extra\" closes a cycle"));
    EXPECT_THAT(with_rod("a", "b"), HasSubstr("rod[3]: the rod \"extra\" is loose"));
    EXPECT_THAT(refusal_after([](Definition& d) { d.rods[1].length = 0; }), HasSubstr("rod[1].length: the rod \"2\""));
    EXPECT_THAT(refusal_after([](Definition& d) { d.rods[2].mass = 0; }), HasSubstr("rod[2].mass: the rod \"3\""));
    EXPECT_THAT(refusal_after([](Definition& d) { d.rods[2].name = "1"; }), HasSubstr("name of another"));
    EXPECT_THAT(refusal_after([](Definition& d) { d.rods[0].limits_degrees = {{-1, 1}}; }), HasSubstr("has no joint"));
    EXPECT_THAT(refusal_after([](Definition& d) { d.rods[1].limits_degrees = {{5, 9}}; }), HasSubstr("two limits"));
    EXPECT_THAT(refusal_after([](Definition& d) { d = chain(65); }), HasSubstr("from 1 to 64 rods"));
    EXPECT_THAT(refusal_after([](Definition& d) { d.ground.steps = {{1, 1}, {1, 1}}; }), HasSubstr("step[1].at"));
    EXPECT_THAT(refusal_after([](Definition& d) { d.time.step = 1e-12; }), HasSubstr("time.step"));
}

TEST(Figure, ItsLengthIsItsLongestPath) {
    Definition definition = chain(3);
    EXPECT_NEAR(linkage::plan(definition).figure.length(), 0.6, 1e-15);
    definition.rods.push_back({.from = "1", .to = "tail", .length = 1, .mass = 1});
    EXPECT_NEAR(linkage::plan(definition).figure.length(), 1.4, 1e-15);
}

} // namespace
} // namespace krene::test
