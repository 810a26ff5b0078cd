#include <krene/core/error.hpp>
#include <krene/core/geometry/grid_mesh.hpp>
#include <krene/physics/elastic/vibration.hpp>
#include <krene/tests/physics/beams.hpp>
#include <krene/tests/physics/gradients.hpp>

#include <gmock/gmock.h>

#include <numbers>

namespace krene::test {
namespace {

using namespace krene::elastic;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

constexpr double pi = std::numbers::pi;

double square(double x) {
    return x * x;
}

constexpr std::array materials{Material::neo_hookean, Material::st_venant_kirchhoff};

Vector frequencies_of(const Definition& definition, int count) {
    const Problem problem(definition);
    FullSystem system(problem);
    return vibration_modes(system, count).frequencies;
}

Frame frame_of(const Definition& definition) {
    const auto problem = make_problem(definition);
    Frame frame;
    make_model(problem, problem->values)->snapshot(frame);
    return frame;
}

Values probes_at(const Definition& definition, double time) {
    const auto problem = make_problem(definition);
    const auto model = make_model(problem, problem->values);
    while (!model->reached(time)) {
        model->step(time);
    }
    return model->sample_probes();
}

const Values& field(const Frame& frame, int number) {
    return std::get<Values>(frame.fields.at(number).values);
}

TEST(Elastic, EachDerivativeMatchesDifferencesOfTheOneBefore) {
    for (unsigned variant = 0; variant < 7; ++variant) {
        SCOPED_TRACE(variant);
        const Problem problem(busy_beam(variant < 4 ? 2 : 3, variant));
        FullSystem system(problem);
        const auto random = [&](unsigned seed, double size) {
            return Setting{system.coordinates_of(size * linear::noise(system.size(), 1, seed)),
                           size * problem.values.cwiseProduct(linear::noise(problem.values.size(), 1, seed))};
        };
        const Setting at{equilibrium(system, problem.values) + random(1, 1e-3).x, problem.values};
        const Setting first = random(2, 0.05);
        const Setting second = random(3, 0.05);
        const auto difference = [&](const Setting& along, const auto& function) {
            constexpr double h = 1e-6;
            return Vector((function({at.x + h * along.x, at.a + h * along.a}) -
                           function({at.x - h * along.x, at.a - h * along.a})) /
                          (2 * h));
        };
        Vector gradient;
        const auto energy = [&](const Setting& s) { return Vector(Vector::Constant(1, system.energy(s, gradient))); };
        const auto slope = [&](const Setting& s) { return system.energy(s, gradient), gradient; };
        const auto curvature = [&](const Setting& s) { return system.curvature(s, first).x; };
        EXPECT_NEAR(difference({first.x, 0 * at.a}, energy)[0] / slope(at).dot(first.x), 1, 1e-6);
        EXPECT_TRUE(curvature(at).isApprox(difference(first, slope), 1e-7));
        EXPECT_TRUE(system.third_derivative(at, first, second).isApprox(difference(second, curvature), 1e-6));
        factorise_stable(system, at, 1e7);
        EXPECT_TRUE(solved(system, system.curvature(at, {first.x, 0 * at.a}).x + 1e7 * system.mass_times(first.x))
                        .isApprox(first.x, 1e-9));
    }
}

TEST(Elastic, AUniformStretchHasItsClosedFormInThreeDimensionsAndInPlaneStress) {
    for (unsigned variant = 0; variant < 16; ++variant) {
        const int d = variant < 8 ? 2 : 3;
        const double nu = variant / 4 % 2 == 0 ? 0.25 : 0.499;
        Definition definition = beam(d, 1, 1, 2);
        definition.body.material = materials[variant % 2];
        definition.body.order = 1 + static_cast<int>(variant / 2 % 2);
        definition.body.poisson = nu;
        definition.body.plane = d == 2 ? std::optional(Plane::stress) : std::nullopt;
        definition.pins = {{section(0), {}, {true, false, false}},
                           {section(1), {0.5, 0, 0}, {true, false, false}},
                           {{.box = Box{{0, 0, 0}, {1, 0, 0}}}, {}, {false, true, true}},
                           {{.box = Box{{0, 0.5, 0}, {0, 0.5, 0}}}, {}, {d == 2, false, true}}};
        definition.probes[0].at = Triple{1, 0.5, 0};
        const double mu = 1e6 / (2 * (1 + nu));
        const double lambda = 2 * mu * nu / (1 - 2 * nu);
        const double t = 1 + 2 * probes_of(definition)[1];
        const double j = 1.5 * t * t;
        const bool is_neo_hookean = variant % 2 == 0;
        EXPECT_NEAR(is_neo_hookean ? t * t - 1 + lambda / mu * std::log(j) : t * t - 1 + nu * 1.25, 0, 1e-7) << variant;
        const double stress = (is_neo_hookean ? mu * 1.25 + lambda * std::log(j) : 1e6 * 0.625 * 2.25) / j;
        const Frame frame = frame_of(definition);
        EXPECT_NEAR(field(frame, 1)[6] / stress, 1, 1e-6) << variant;
        EXPECT_THAT(field(frame, 2), testing::Each(DoubleNear(stress, 1e-6 * stress))) << variant;
    }
}

TEST(Elastic, CantileverFrequenciesConverge) {
    Vector last = Vector::Constant(3, INFINITY);
    for (const auto& [order, across] : {std::pair{1, 2}, {1, 8}, {2, 2}}) {
        Definition definition = beam(2, 1, 0.01, across);
        definition.body.order = order;
        definition.body.plane = Plane::stress;
        const Vector exact =
            Eigen::Array3d(1.875104, 4.694091, 7.854757).square() * std::sqrt(1e6 * 1e-4 / 12 / 1000) / (2 * pi);
        const Vector errors = (frequencies_of(definition, 3).cwiseQuotient(exact).array() - 1).abs();
        EXPECT_TRUE((errors.array() < last.array() / 4).all()) << errors;
        last = errors;
    }
    EXPECT_LT(last.maxCoeff(), 0.01);
}

TEST(Elastic, ATipLoadBendsABeamAsTheElastica) {
    for (const auto& [load, deflection] : {std::pair{1, 0.301721}, {2, 0.493457}, {5, 0.713792}, {10, 0.810609}}) {
        const auto error = [&, p = load, exact = deflection](int order, int across) {
            Definition definition = beam(2, 1, 0.02, across);
            definition.body.order = order;
            definition.body.plane = Plane::stress;
            definition.loads = {{{1, 0, 0}, {0, p * 1e6 * std::pow(0.02, 3) / 12, 0}}};
            return std::abs(probes_of(definition)[1] / exact - 1);
        };
        EXPECT_LT(error(1, 6), error(1, 2) / 4) << load;
        EXPECT_LT(error(2, 2), 0.01) << load;
    }
}

TEST(Elastic, TurekAndHronsStripConverges) {
    double last = INFINITY;
    for (const int across : {1, 2, 4}) {
        auto mesh = std::make_shared<VolumeMesh>(grid_mesh(2, {{0, 0.19, 0}, {1, 0.21, 0}}, {18 * across, across, 1}));
        for (Triple& node : mesh->nodes) {
            node[0] = std::lerp(0.2 + std::sqrt(0.05 * 0.05 - square(node[1] - 0.2)), 0.6, node[0]);
        }
        Definition definition;
        definition.dimensions = 2;
        definition.gravity = {0, -2, 0};
        definition.body.mesh = mesh;
        definition.body.material = Material::st_venant_kirchhoff;
        definition.body.young = 1.4e6;
        definition.body.poisson = 0.4;
        definition.pins = {{{.sphere = Sphere{{0.2, 0.2, 0}, 0.05}}}};
        definition.probes = {{"a", Probe::Kind::displacement, Triple{0.6, 0.2, 0}}};
        const Values a = probes_of(definition);
        const double error = std::max(std::abs(a[0] / -7.18767e-3 - 1), std::abs(a[1] / -66.1023e-3 - 1));
        EXPECT_LT(error, last / 2);
        last = error;
    }
    EXPECT_LT(last, 0.01);
}

TEST(Elastic, RubberDoesNotLock) {
    for (const int d : {2, 3}) {
        const auto sag = [&](int across) {
            Definition definition = beam(d, 1, 0.25, across);
            definition.body.poisson = 0.499;
            definition.gravity = {0, -5, 0};
            return probes_of(definition)[1];
        };
        EXPECT_NEAR(sag(3) / sag(d == 2 ? 16 : 6), 1, 0.04) << d;
    }
}

TEST(Elastic, AColumnStaysStraightBelowEulersLoadAndBucklesAbove) {
    for (const double share : {0.95, 1.152}) { // At the second, the elastica's tip has turned by 60 degrees.
        Definition definition = beam(2, 1, 0.02, 2);
        definition.body.plane = Plane::stress;
        definition.tractions = {{section(1), {-share * square(pi / 2) * 1e6 * square(0.02) / 12, 0, 0}}};
        EXPECT_NEAR(std::abs(probes_of(definition)[1]), share < 1 ? 0 : 0.593, 0.01);
    }
}

TEST(Elastic, AFreeSquareBarHasSixZeroModesAndPairedBendingModes) {
    Definition definition = beam(3, 1, 0.05, 2);
    definition.pins.clear();
    const Vector frequencies = frequencies_of(definition, 10);
    EXPECT_TRUE(frequencies.head(6).isZero(0));
    EXPECT_NEAR(frequencies[6] / (22.3733 * std::sqrt(1e6 * square(0.05) / 12 / 1000) / (2 * pi)), 1, 0.015);
    EXPECT_NEAR(frequencies[7] / frequencies[6], 1, 1e-8);
    EXPECT_NEAR(frequencies[9] / frequencies[8], 1, 1e-8);
    EXPECT_GT(frequencies[8], 2 * frequencies[7]);
}

TEST(Elastic, FrequenciesScaleAsTheRootOfTheModulus) {
    for (const bool is_free : {false, true}) {
        Definition definition = beam(3, 1, 0.2, 1);
        definition.pins.resize(is_free ? 0 : 1);
        const Vector usual = frequencies_of(definition, 9);
        for (const double young : {1.0, 2e11}) {
            definition.body.young = young;
            EXPECT_TRUE(frequencies_of(definition, 9).isApprox(std::sqrt(young / 1e6) * usual, 1e-8)) << young;
        }
    }
}

TEST(Elastic, ModesEqualThoseOfDenseMatrices) {
    const Problem problem(busy_beam(2, 1));
    FullSystem system(problem);
    const Matrix basis = linear::principal_directions(system.coordinates_of(Vector::Ones(system.size())).asDiagonal(),
                                                      Matrix(), problem.mass, system.size());
    Matrix forces = basis;
    for (Index k = 0; k < basis.cols(); ++k) {
        forces.col(k) =
            system.curvature({Vector::Zero(system.size()), problem.unloaded}, {basis.col(k), 0 * problem.values}).x;
    }
    const Vector exact =
        linear::symmetric_spectrum(linear::inner(basis, forces)).values.reverse().cwiseSqrt() / (2 * pi);
    EXPECT_TRUE(vibration_modes(system, 7).frequencies.isApprox(exact.head(7), 1e-9));
    const Vector all = vibration_modes(system, 300).frequencies;
    ASSERT_EQ(all.size(), exact.size());
    EXPECT_TRUE(all.isApprox(exact, 1e-7));
}

TEST(Elastic, AnUnloadedMeshStaysAtRestAndATinyLoadIsLinearAtAnyScale) {
    for (const double scale : {1e-3, 1.0, 1e3}) {
        Definition definition = beam(3, 1, 0.25, 1);
        definition.body.scale = scale;
        definition.body.young = 2e11;
        definition.probes[0].at = Triple{scale, 0, 0};
        definition.time = {.end = scale, .step = scale / 4};
        const auto problem = make_problem(definition);
        const auto model = make_model(problem, problem->values);
        model->step(scale);
        EXPECT_THAT(model->sample_probes(), testing::Each(0.0));

        definition.time.reset();
        definition.body.poisson = 0;
        definition.tractions = {{section(scale), {2, 0, 0}}};
        EXPECT_NEAR(probes_of(definition)[0] / (1e-11 * scale), 1, 1e-6);
    }
}

TEST(Elastic, ConjugateGradientsAgreeWithCholesky) {
    for (const int d : {2, 3}) {
        Definition definition = busy_beam(d, 2);
        *definition.body.spacing /= 2;
        definition.solver.linear = LinearSolver::cholesky;
        const Values direct = probes_of(definition);
        const Vector frequencies = frequencies_of(definition, 4);
        definition.solver.linear = LinearSolver::conjugate_gradients;
        EXPECT_THAT(probes_of(definition), Pointwise(DoubleNear(1e-10), direct));
        EXPECT_TRUE(frequencies_of(definition, 4).isApprox(frequencies, 1e-8));
    }
}

TEST(Elastic, ASpringAndAMuscleShortenABarAsTheirForcesPredict) {
    Definition definition = beam(3, 1, 0.1, 1);
    definition.body.poisson = 0;
    definition.muscles = {{{.box = Box{{-1, -1, -1}, {2, 1, 1}}}, {3, 0, 0}, 4e4, 0.5}};
    definition.body.material = Material::st_venant_kirchhoff;
    definition.pins.push_back({{.box = Box{{-1, -1, -1}, {2, 1, 1}}}, {}, {false, true, true}});
    EXPECT_NEAR(probes_of(definition)[0], std::sqrt(1 - 2 * 2e4 / 1e6) - 1, 1e-10);
    definition.muscles.clear();
    definition.springs = {{.from = {1, 0, 0}, .anchor = Triple{2, 0, 0}, .stiffness = 100, .rest_length = 0.9}};
    const double stretch = probes_of(definition)[0];
    definition.springs.clear();
    definition.loads = {{{1, 0, 0}, {100 * (1 - stretch - 0.9), 0, 0}}};
    EXPECT_NEAR(probes_of(definition)[0] / stretch, 1, 1e-8);
}

TEST(ElasticDynamics, ABeamSwingsAtItsFrequency) {
    Definition definition = beam(2, 1, 0.1, 1);
    definition.gravity = {0, -0.01, 0};
    const double sag = probes_of(definition)[1];
    const double period = 1 / frequencies_of(definition, 1)[0];
    const auto tip_at = [&](double time) {
        definition.time = {time};
        return probes_at(definition, time)[1] / sag;
    };
    EXPECT_NEAR(tip_at(2.5 * period), 2, 0.05);
    EXPECT_NEAR(tip_at(3.25 * period), 1, 0.1);
}

TEST(ElasticDynamics, TheErrorOnADampedOscillatorFallsWithTheSquareOfTheStep) {
    Definition definition = beam(2, 0.1, 0.1, 1); // A rigid 10 kg, with omega = 10 / s.
    definition.body.young = 1e11;
    definition.body.damping = 12;
    definition.body.velocity = {1, 0, 0};
    definition.pins = {{{.box = definition.body.box}, {}, {false, true, false}}};
    definition.springs = {{.from = {0.05, 0, 0}, .anchor = Triple{5, 0, 0}, .stiffness = 1000}};
    const auto error = [&](double step) {
        definition.time = {0.2, step};
        return probes_at(definition, 0.2)[0] - std::exp(-6 * 0.2) * std::sin(8 * 0.2) / 8;
    };
    EXPECT_LT(std::abs(error(1e-3)), 1e-5);
    EXPECT_NEAR(error(2e-3) / error(1e-3), 4, 0.2);
}

TEST(ElasticDynamics, AFreeBodyFliesOnItsParabolaAndComesToRestOnAFloor) {
    Definition definition = beam(2, 0.4, 0.2, 2);
    definition.pins.clear();
    definition.gravity = {0, -10, 0};
    definition.body.velocity = {1, 2, 0};
    definition.colliders = {{.plane = HalfSpace{{0, -0.1, 0}, {0, 1, 0}}}};
    definition.probes = {{"center", Probe::Kind::center}};
    definition.time = {.end = 3, .step = 0.002};
    EXPECT_THAT(probes_at(definition, 0.3), Pointwise(DoubleNear(5e-5), {0.5, 0.15}));
    definition.body.damping = 10;
    const double squeeze = 1e4 * square(0.2) / (3 * 1e6 / (1 - 0.09));
    EXPECT_THAT(probes_at(definition, 3), Pointwise(DoubleNear(1e-5), {0.3, -squeeze - 2000 / (100 * 1e6 / 0.2)}));
}

TEST(Elastic, GradientsMatchCentralDifferencesAtEquilibriumAndThroughTime) {
    for (unsigned variant = 0; variant < 6; ++variant) {
        SCOPED_TRACE(variant);
        Definition definition = busy_beam(variant < 4 ? 2 : 3, variant);
        definition.body.damping = 2;
        definition.actuations = {{"muscle[0].activation", 0, 0.4}, {"pin[0].displacement.y", 0, 0.01}};
        if (variant % 2 == 1) {
            definition.time = {.end = 0.12, .step = 0.02};
        }
        expect_central_differences(make_batch(make_problem(definition), 1), 8, 1e-5);
    }
}

TEST(Elastic, ASolveThatCannotConvergeFails) {
    Definition definition = beam(2, 1, 1, 1);
    definition.body.material = Material::st_venant_kirchhoff;
    definition.pins.push_back({{.box = Box{{-1, -1, 0}, {2, 1, 0}}}, {}, {false, true, false}});
    definition.tractions = {{section(1), {-1e6, 0, 0}}};
    EXPECT_THAT([&] { probes_of(definition); }, testing::ThrowsMessage<RunError>(HasSubstr("did not converge beyond")));
}

TEST(Elastic, BadValuesAreRefusedWithTheCause) {
    const std::vector<std::pair<std::string, void (*)(Definition&)>> cases{
        {"body.poisson: must be above -1 and below 0.5", [](Definition& d) { d.body.poisson = 0.5; }},
        {"region[0].young: must be positive", [](Definition& d) { d.regions[0].young = 0; }},
        {"pin[0]: selects no node. The body reaches from (0, -0.125) to (1, 0.125)",
         [](Definition& d) { d.pins = {{section(-1)}}; }},
        {"pin[0].group: the mesh has no group", [](Definition& d) { d.pins = {{{.group = "wall"}}}; }},
        {"pin: the body is loaded but not pinned", [](Definition& d) { d.pins.clear(); }},
        {"leave 1 rigid motions free", [](Definition& d) { d.springs.clear(), d.pins[0].axes[1] = false; }},
        {"traction[0]: selects no whole face", [](Definition& d) { d.tractions[0].box = section(0.5).box; }},
        {"load[0].at: is 1 m outside the body", [](Definition& d) { d.loads[0].at = {2, 0, 0}; }},
        {"spring[0]: expected exactly one", [](Definition& d) { d.springs[0].to.reset(); }},
        {"actuation[0].parameter: the scene has no \"gravity\"",
         [](Definition& d) { d.actuations = {{"gravity", 0, 1}}; }},
        {"body.spacing: gives", [](Definition& d) { d.body.spacing = 1e-6; }},
    };
    for (const auto& [message, spoil] : cases) {
        Definition definition = busy_beam(2, 0);
        spoil(definition);
        EXPECT_THAT([&] { probes_of(definition); }, testing::ThrowsMessage<InputError>(HasSubstr(message)));
    }
}

} // namespace
} // namespace krene::test
