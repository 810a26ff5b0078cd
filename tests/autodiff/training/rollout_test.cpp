#include <krene/autodiff/training/controlled_model.hpp>
#include <krene/autodiff/training/gradient_check.hpp>
#include <krene/autodiff/training/validation.hpp>
#include <krene/tests/autodiff/training/toy.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace krene::test {
namespace {

using Names = std::vector<std::string>;

const Objective final_x{{.name = "x", .columns = {"x"}, .reduction = Reduction::final}};
const Objective mixed{{.name = "track", .columns = {"miss"}, .goal = {0}},
                      {.name = "peak", .columns = {"x"}, .weight = 0.3, .reduction = Reduction::max}};
const std::vector<Names> input_sets{{"target.x"}, {"time", "target.x"}, {"miss", "time", "target.x", "x"}};

void expect_same_bits(const TrialGradient& a, const TrialGradient& b) {
    EXPECT_EQ(a.score.terms, b.score.terms);
    EXPECT_EQ(a.weights, b.weights);
    EXPECT_EQ(a.parameters, b.parameters);
    // Steps after a world's end have no derivative.
    std::vector<double> padded = a.controls;
    padded.resize(b.controls.size());
    EXPECT_EQ(padded, b.controls);
}

TEST(Rollout, AnOpenLoopHasItsAnalyticGradient) {
    // With q = 1 - h drag, x_n = q^n start + h sum q^(n - k) u_k. Only u_3 is not zero.
    Toy toy(1, 11);
    const TrialGradient gradient = Rollout(toy, final_x, {}).differentiate({{.controls = {0, 0, 0, 2}}}).front();
    constexpr double h = 0.1;
    constexpr double q = 0.95;
    EXPECT_NEAR(gradient.score.loss, (std::pow(q, 10) * 0.25) + (h * std::pow(q, 7) * 2), 1e-15);
    EXPECT_NEAR(gradient.parameters.at("start")[0], std::pow(q, 10), 1e-15);
    EXPECT_NEAR(gradient.parameters.at("drag")[0], -h * ((2.5 * std::pow(q, 9)) + (14 * h * std::pow(q, 6))), 1e-15);
    for (int k = 1; k <= 10; ++k) {
        EXPECT_NEAR(gradient.controls.at(k), h * std::pow(q, 10 - k), 1e-15);
    }
    EXPECT_EQ(toy.calls.unrecorded, 0);
}

TEST(Rollout, FeedbackHasItsAnalyticGradient) {
    // u = tanh(w x + b) holds x at zero if b is, and there x_(k+1) = (1 + h (w - drag)) x_k + h b.
    const Controller controller{{{.column = "x"}}, {{1, 1}, Activation::tanh, {-1.5, 0}}};
    Toy toy(1, 11);
    const TrialGradient gradient = Rollout(toy, final_x, {}).differentiate({{&controller, {{"start", {0}}}}}).front();
    EXPECT_NEAR(gradient.parameters.at("start")[0], std::pow(0.8, 10), 1e-15);
    EXPECT_NEAR(gradient.weights.at(1), 0.1 * (1 - std::pow(0.8, 10)) / 0.2, 1e-15);
}

TEST(Rollout, BitsDependNeitherOnStorageNorOnTheBatch) {
    for (const bool adaptive : {false, true}) {
        const std::vector controllers{toy_controller(input_sets[0], 1), toy_controller(input_sets[2], 2)};
        const std::vector<Trial> trials{{&controllers[0], {{"drag", {2}}}},
                                        {},
                                        {&controllers[1], {{"start", {3}}}},
                                        {&controllers[1], {{target_parameter, {0.3}}}}};
        Toy one(1, 40, adaptive);
        Rollout alone(one, mixed, {});
        for (const int snapshots : {1, 3, 1000}) {
            Toy toy(5, 40, adaptive);
            Rollout together(toy, mixed, {.memory = Storage::with_snapshots(snapshots).bytes(Toy::bytes)});
            const std::vector<TrialGradient> gradients = together.differentiate(trials);
            ASSERT_EQ(gradients.size(), trials.size());
            for (std::size_t i = 0; i < trials.size(); ++i) {
                expect_same_bits(alone.differentiate({trials[i]}).front(), gradients[i]);
                EXPECT_EQ(together.score(trials)[i].loss, gradients[i].score.loss);
            }
        }
    }
}

TEST(Rollout, AdaptiveStepsCostOneSweepAndStorageIsReused) {
    Toy toy(1, 100, true);
    Rollout rollout(toy, final_x, {});
    for (const double start : {0.25, 0.3, 0.1}) {
        rollout.differentiate({{.parameters = {{"start", {start}}}}});
    }
    EXPECT_EQ(toy.calls.unrecorded, toy.calls.reversed);
    EXPECT_EQ(toy.calls.recorded, toy.calls.reversed);
    EXPECT_EQ(toy.calls.allocations, 1);
}

TEST(Rollout, AModelReplaysItsController) {
    for (const Names& inputs : input_sets) {
        const Controller controller = toy_controller(inputs, 3);
        Toy toy(3, 30);
        const std::unique_ptr<Model> model = with_controller(toy_model(30), controller, {1});
        while (!model->reached(1)) {
            model->step(1);
        }
        EXPECT_EQ(model->sample_probes()[0], Rollout(toy, final_x, {}).score({{&controller}}).front().loss);
    }
    EXPECT_THROW(with_controller(toy_model(30), toy_controller({"y"}, 3), {1}), InputError);
}

TEST(GradientCheck, AgreesWithEveryKindOfControllerAndStep) {
    for (const bool adaptive : {false, true}) {
        for (const Names& inputs : input_sets) {
            const Controller controller = toy_controller(inputs, 4);
            Toy toy(1, 30, adaptive);
            Rollout rollout(toy, mixed, {});
            Names names;
            for (const GradientComparison& comparison : check_gradient(rollout, {&controller}, 1)) {
                names.push_back(comparison.name);
                EXPECT_LT(comparison.error.value(), 1e-7) << comparison.name;
                EXPECT_GT(comparison.differences, 1e-4) << comparison.name;
            }
            EXPECT_EQ(names, (Names{"controller", "controls", "drag", "start", "target.center"}));
            EXPECT_EQ(toy.step_count().has_value(), !adaptive);
        }
    }
}

TEST(GradientCheck, FindsAFaultAndSkipsAValueAtItsBound) {
    Toy toy(1, 30);
    toy.drag_error = 0.01;
    Rollout rollout(toy, mixed, {});
    EXPECT_NEAR(check_gradient(rollout, {}, 1).at(1).error.value(), 0.01, 2e-4);
    EXPECT_FALSE(check_gradient(rollout, {.parameters = {{"drag", {0}}}}, 1).at(1).error);
    toy.drag_error = NAN;
    EXPECT_TRUE(std::isnan(check_gradient(rollout, {}, 1).at(1).error.value()));
}

TEST(Validation, CandidatesShareABatchAndScoreAsTheyDoAlone) {
    const std::vector<Candidate> candidates{
        {toy_controller(input_sets[0], 1), {{"drag", {3}}}}, {toy_controller(input_sets[2], 2)}, {}};
    const TargetDistribution::Targets targets{{0.1}, {0.2}, {0.3}, {0.4}, {0.5}};
    for (const int worlds : {2, 7, 15}) {
        Toy toy(worlds, 10);
        Rollout rollout(toy, mixed, {});
        const auto scores = validate(rollout, candidates, targets);
        EXPECT_EQ(toy.calls.unrecorded, 10 * ((15 + worlds - 1) / worlds));
        for (std::size_t i = 0; i < 15; ++i) {
            Toy one(1, 10);
            const Score alone = Rollout(one, mixed, {}).score({candidates[i / 5].trial(targets[i % 5])}).front();
            EXPECT_EQ(scores.at(i / 5).at(i % 5).terms, alone.terms);
        }
    }
}

TEST(Validation, StatisticsKnowWhichWayIsWorse) {
    const std::vector<double> values{11, 2, 3, 4, 5, 6, 7, 8, 9, 0};
    EXPECT_THAT(Statistics::of(values), testing::FieldsAre(5.5, 9, 11));
    EXPECT_THAT(Statistics::of(values, -1), testing::FieldsAre(5.5, 2, 0));
    EXPECT_THAT(Statistics::of({3}), testing::FieldsAre(3, 3, 3));
}

} // namespace
} // namespace krene::test
