#include <krene/core/error.hpp>
#include <krene/reduced/bases.hpp>
#include <krene/reduced/nonnegative.hpp>
#include <krene/reduced/reduction.hpp>
#include <krene/tests/physics/beams.hpp>

#include <gmock/gmock.h>

namespace krene::reduced {
namespace {

using elastic::Definition;
using linear::noise;
using testing::Each;
using testing::HasSubstr;
using testing::Lt;

Definition driven_beam() {
    Definition definition = test::beam(2, 1, 0.1, 6);
    definition.muscles = {{{.box = Box{{0, 0.02, 0}, {0.5, 1, 0}}}, {1, 0, 0}, 1e5}};
    definition.springs = {{.from = {1, 0, 0}, .anchor = Triple{1, 1, 0}, .stiffness = 100}};
    definition.actuations = {
        {"gravity.y", -2, 0}, {"muscle[0].activation", 0, 1}, {"pin[0].displacement.y", -0.05, 0.05}};
    return definition;
}

TEST(Sensitivities, TaylorsRemaindersFallAsTheSquareAndTheCubeEvenUnderStress) {
    for (unsigned variant = 0; variant < 6; ++variant) {
        Definition definition = test::busy_beam(variant < 4 ? 2 : 3, variant);
        definition.colliders.clear(); // Contact has no second derivative where it begins.
        const Problem problem(definition);
        FullSystem system(problem);
        FullSystem other(problem);
        const Vector start = variant % 3 == 0 ? problem.unloaded : problem.values;
        const Matrix directions = problem.values.asDiagonal() * noise(start.size(), 2, variant);
        const Sensitivities series(system, start, directions);
        const Matrix second = series.second(Matrix::Identity(2, 2));
        const auto remainders = [&](double h) {
            const Vector exact = elastic::equilibrium(other, start + h * (directions.col(0) + directions.col(1)));
            const Vector first = exact - series.equilibrium() - h * series.first().rowwise().sum();
            return Eigen::Array2d(first.norm(),
                                  (first - h * h / 2 * (second.col(0) + 2 * second.col(1) + second.col(2))).norm());
        };
        const Eigen::Array2d orders = (remainders(0.01) / remainders(0.005)).log() / std::log(2);
        EXPECT_NEAR(orders[0], 2, 0.05) << variant;
        EXPECT_NEAR(orders[1], 3, 0.05) << variant;
    }
}

TEST(Bases, PrincipalDirectionsAreOrthonormalAndInOrderOverManyDecades) {
    const Problem problem(test::beam(2, 1, 0.2, 2));
    const Matrix known = linear::principal_directions(noise(problem.unknowns(), 6, 1), Matrix(), problem.mass, 6);
    const Vector sizes{{1, 1e-2, 1e-3, 1e-5, 1e-7, 1e-12}};
    const Matrix turn = linear::symmetric_spectrum(linear::inner(noise(6, 6, 2), noise(6, 6, 2))).vectors;
    const Matrix found =
        linear::principal_directions(linear::times(known * sizes.asDiagonal(), turn), Matrix(), problem.mass, 6);
    ASSERT_EQ(found.cols(), 5);
    EXPECT_TRUE(linear::inner(found, linear::times(problem.mass, found)).isIdentity(1e-12));
    EXPECT_TRUE(linear::inner(found, linear::times(problem.mass, known)).cwiseAbs().isIdentity(1e-5));
}

TEST(Bases, ModalDerivativesFollowALargeBendThatAsManyModesCannot) {
    Definition definition = test::beam(2, 1, 0.05, 2);
    definition.gravity = {0, -0.4, 0};
    const Problem problem(definition);
    const Trials trials =
        Reduction(problem, {.basis = Basis::modal_derivatives, .modes = 8, .tests = 1, .rivals = {Basis::modal}})
            .test();
    EXPECT_LT(trials.by_actuation[0].errors[1], 0.05);
    EXPECT_GT(trials.by_actuation[1].errors[1], 0.3);
}

TEST(Bases, ThoseOfAFreeBodyAreOrthonormalAndSolveItsSingularStiffness) {
    Definition definition = test::beam(3, 1, 0.2, 1);
    definition.pins.clear();
    const Problem problem(definition);
    FullSystem system(problem);
    const elastic::Modes modes = vibration_modes(system, 14);
    const Vector forces = system.mass_times(modes.shapes.col(7) + modes.shapes.col(2));
    const double omega = 2 * M_PI * modes.frequencies[7];
    EXPECT_TRUE((omega * omega * static_response(system, modes, forces)).isApprox(modes.shapes.col(7), 1e-4));
    const Matrix basis = modal_basis(system, modes, 14, true);
    EXPECT_EQ(basis.cols(), 14);
    EXPECT_TRUE(linear::inner(basis, linear::times(problem.mass, basis)).isIdentity(1e-10));
}

TEST(Bases, ManyActuationsAreCompressed) {
    Definition definition = test::beam(2, 1, 0.1, 2);
    for (int k = 0; k < 40; ++k) {
        definition.loads.push_back({{(k + 1) / 40.0, 0, 0}});
        definition.actuations.push_back({"load[" + std::to_string(k) + "].force.y", -10, 10});
    }
    const Problem problem(definition);
    Reduction reduction(problem, {.basis = Basis::actuation, .modes = 10, .tests = 3});
    EXPECT_EQ(reduction.model().basis.cols(), 10);
    EXPECT_THAT(reduction.test().unseen_errors, Each(Lt(0.02)));
}

TEST(Nonnegative, RecoversASparseMixtureAndOtherwiseMeetsTheConditionsOfAnOptimum) {
    const Matrix a = noise(40, 200, 1);
    Vector exact = Vector::Zero(200);
    exact({3, 50, 120, 199}) = Vector{{1, 2, 0.5, 4}};
    EXPECT_TRUE(sparse_nonnegative_fit(a, linear::times(a, exact), 1e-8, 40).isApprox(exact, 1e-8));
    for (unsigned seed = 0; seed < 20; ++seed) {
        const Matrix few = noise(30, 25, seed).array() + 0.3;
        const Vector b = noise(30, 1, 100 + seed).array() + 1;
        const Vector x = sparse_nonnegative_fit(few, b, 0, 25);
        const Vector gains = linear::inner(few, b - linear::times(few, x));
        EXPECT_GE(x.minCoeff(), 0);
        EXPECT_LT(gains.maxCoeff(), 1e-4);
        EXPECT_NEAR(gains.dot(x), 0, 1e-8);
    }
}

TEST(Reduced, ACompleteBasisWithEveryItemReproducesTheFullSolve) {
    const Problem problem(test::busy_beam(2, 1));
    FullSystem full(problem);
    Cubature everything;
    for (int kind = 0; kind < std::ssize(problem.terms); ++kind) {
        for (int number = 0; number < problem.terms[kind].items(); ++number) {
            everything.items.push_back({kind, number});
        }
    }
    const Vector exact = elastic::equilibrium(full, problem.values);
    for (const std::optional<Cubature>& cubature : {std::optional<Cubature>(), std::optional(everything)}) {
        ReducedSystem system(problem, pod_basis(full, Matrix::Identity(full.size(), full.size()), 1000), cubature);
        const Vector x = elastic::equilibrium(system, problem.values);
        EXPECT_TRUE(system.lifted(x).isApprox(exact, 1e-9));
        EXPECT_TRUE(system.probes({x, problem.values}).isApprox(full.probes({exact, problem.values}), 1e-9));
    }
}

TEST(Reduced, TheCubatureIsAccurateAndDoesNotGrowWithTheMesh) {
    std::vector<std::size_t> sizes;
    for (const int across : {6, 18}) {
        Definition definition = driven_beam();
        definition.body.spacing = 0.1 / across;
        const Problem problem(definition);
        Reduction reduction(problem, {.basis = Basis::pod, .modes = 12, .tests = 3});
        reduction.hyper_reduce();
        sizes.push_back(reduction.model().cubature.value().items.size());
        EXPECT_THAT(reduction.test().unseen_errors, Each(Lt(0.01)));
    }
    EXPECT_LT(sizes[1], 2 * sizes[0]) << "for nine times the elements";
}

TEST(Reduced, FollowsDynamics) {
    Definition definition = driven_beam();
    definition.actuations.pop_back();
    definition.body.damping = 1;
    definition.time = {.end = 1.6, .step = 0.05};
    const Problem problem(definition);
    Reduction reduction(problem, {.basis = Basis::pod, .modes = 16, .tests = 2, .snapshots = 5});
    reduction.hyper_reduce();
    EXPECT_TRUE(reduction.model().cubature);
    EXPECT_THAT(reduction.test().unseen_errors, Each(Lt(0.02)));
    EXPECT_NE(judge(reduction.model(), problem, Range(problem).at(Vector{{0.3, 0.6}}), 0.05).system, nullptr);
}

TEST(Reduced, AModelServesOnlyWhereItIsGood) {
    const Problem problem(driven_beam());
    const auto built = [&](Basis basis, int modes) {
        Reduction reduction(problem, {.basis = basis, .modes = modes, .tests = 4});
        reduction.test();
        return reduction.model();
    };
    const Model model = built(Basis::pod, 12);
    const Range range(problem);
    const Vector inside = range.at(Vector{{0.2, 0.3, 0.9}});
    EXPECT_NE(judge(model, problem, inside, 0.05).system, nullptr);
    EXPECT_THAT(judge(model, problem, range.at(Vector{{-0.5, 0.3, 0.9}}), 0.05).reason,
                HasSubstr("gravity.y is -3, outside its range of -2 to 0"));
    EXPECT_THAT(judge(built(Basis::modal, 3), problem, inside, 0.05).reason,
                HasSubstr("its residual suggests an error"));

    Definition changed = driven_beam();
    changed.body.young /= 2;
    EXPECT_THAT(judge(model, Problem(changed), inside, 0.05).reason, HasSubstr("not this scene's"));
    changed = driven_beam();
    changed.pins = {{test::section(1)}};
    EXPECT_THAT(judge(model, Problem(changed), inside, 0.05).reason, HasSubstr("not this scene's"));
    changed.body.order = 1;
    EXPECT_THAT([&] { require_same_mesh(model, Problem(changed)); },
                testing::ThrowsMessage<InputError>(HasSubstr("another mesh")));
}

} // namespace
} // namespace krene::reduced
