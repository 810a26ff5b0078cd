#include <krene/autodiff/training/trainer.hpp>
#include <krene/autodiff/training/validation.hpp>
#include <krene/tests/autodiff/training/toy.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <set>

namespace krene::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Optimiser, ClipsEachSampleAndThenEachComponent) {
    const std::vector<std::vector<double>> samples{{30, -40}, {0.2, 0}, {0, 0}, {0, 0}};
    EXPECT_THAT((Optimiser{.sample_clip = 5, .clip = 0.9}.combine(samples)), ElementsAre(DoubleNear(0.8, 1e-15), -0.9));
    EXPECT_THAT(Optimiser().combine(samples), ElementsAre(DoubleNear(7.55, 1e-15), -10));
}

TEST(Optimiser, StepsAreThoseOfTheTextbook) {
    const auto after_two_steps = [](Optimiser::Method method, double unit) {
        const Optimiser optimiser{.method = method, .rate = 0.1, .decay = 0.5};
        std::vector<double> values{1, 1};
        Optimiser::Moments moments;
        optimiser.descend(values, std::vector{2 * unit, 0.0}, moments, 0, 2);
        optimiser.descend(values, std::vector{-unit, 0.0}, moments, 1, 2);
        return values;
    };
    EXPECT_THAT(after_two_steps(Optimiser::Method::sgd, 1), ElementsAre(DoubleNear(0.85, 1e-15), 1));
    const double adam = 1 - 0.1 - (0.05 * (0.08 / 0.19) / std::sqrt(0.004996 / 0.001999));
    for (const double unit : {1.0, 1e-20}) {
        EXPECT_THAT(after_two_steps(Optimiser::Method::adam, unit), ElementsAre(DoubleNear(adam, 1e-8), 1));
    }
}

TEST(Targets, EachEpochHoldsEveryTrainingTargetAndNoUnseenOne) {
    const TargetDistribution box{.min = {1, -3}, .max = {2, -1}, .training = 12, .unseen = 4000};
    std::multiset<std::vector<double>> seen;
    for (int update = 0; update < 3; ++update) {
        const auto targets = box.for_update(update, 8, 5);
        seen.insert(targets.begin(), targets.end());
    }
    for (const auto& target : seen) {
        EXPECT_EQ(seen.count(target), 2);
    }
    EXPECT_NE(box.for_update(0, 12, 5), box.for_update(0, 12, 6));
    std::set<int> eighths;
    for (const auto& target : box.for_update(0, 8, 5)) {
        eighths.insert(static_cast<int>(8 * (target[0] - 1)));
    }
    EXPECT_THAT(eighths, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));

    std::array<int, 4> quadrants{};
    for (const auto& target : box.for_validation(5)) {
        ASSERT_TRUE(!seen.contains(target) && std::abs(target[0] - 1.5) <= 0.5 && std::abs(target[1] + 2) <= 1);
        ++quadrants.at((target[0] > 1.5 ? 1 : 0) + (target[1] > -2 ? 2 : 0));
    }
    EXPECT_THAT(quadrants, testing::Each(testing::AllOf(testing::Gt(900), testing::Lt(1100))));
}

class Training : public testing::Test {
protected:
    static void finish(Trainer& trainer) {
        while (!trainer.finished()) {
            trainer.update();
        }
    }

    Toy toy{8, 20};
    std::atomic<bool> stop = false;
    Rollout rollout{toy, {{"miss", {"miss"}, 1, Reduction::final, {0}}}, {.stop = &stop}};
    Candidate start{Controller{{{.column = "miss"}}, Network::untrained({1, 6, 1}, Activation::tanh, {}, 1)}};
    TrainingSettings settings{.trained = {"controller"},
                              .optimiser = {.rate = 0.2},
                              .updates = 60,
                              .targets = {.min = {-0.2}, .max = {0.6}, .training = 20, .unseen = 16}};
};

TEST_F(Training, FeedbackLearnsToReachUnseenTargets) {
    Trainer trainer(rollout, start, settings);
    finish(trainer);
    const auto scores = validate(rollout, std::vector{start, trainer.candidate()}, settings.targets.for_validation(1));
    EXPECT_GT(std::ranges::max(scores[0], {}, &Score::loss).loss, 0.3 * 0.3);
    EXPECT_LT(std::ranges::max(scores[1], {}, &Score::loss).loss, 0.03 * 0.03);
    EXPECT_EQ(toy.calls.allocations, 1);
}

TEST_F(Training, APositiveParameterIsRecoveredAcrossDecades) {
    Toy one(1, 21);
    const ObjectiveTerm measured{
        .name = "x", .columns = {"x"}, .measurements = {{1, {0.25 * std::pow(1 - (0.01 / 20), 20)}}}};
    Rollout fit(one, {measured}, {});
    Trainer trainer(
        fit, {}, {.trained = {"drag"}, .optimiser = {.rate = 0.3, .decay = 1e-3, .betas = {0.5, 0.7}}, .updates = 100});
    finish(trainer);
    EXPECT_NEAR(trainer.candidate().parameters.at("drag")[0], 0.01, 1e-4);
}

TEST_F(Training, AnInterruptedOneResumesToTheSameBits) {
    settings.trained = {"drag", "controller"};
    settings.updates = 7;
    Trainer unbroken(rollout, start, settings);
    finish(unbroken);

    Trainer first(rollout, start, settings);
    first.update();
    first.update();
    stop = true;
    EXPECT_THROW(first.update(), Interrupted);
    stop = false;
    Trainer second(rollout, start, settings);
    EXPECT_THROW(second.resume({}), InputError);
    second.resume(first.state());
    finish(second);
    EXPECT_EQ(second.state().values, unbroken.state().values);
    EXPECT_EQ(second.state().history.size(), 7);
}

TEST_F(Training, AFailureKeepsTheLastGoodCandidate) {
    settings.trained = {"controller", "drag"};
    Trainer trainer(rollout, start, settings);
    trainer.update();
    const Candidate good = trainer.candidate();
    trainer.update();
    const std::vector<double> values = trainer.state().values;

    toy.drag_error = NAN;
    EXPECT_THAT([&] { trainer.update(); }, ThrowsMessage<RunError>(HasSubstr("the gradient is not finite")));
    toy.speed_limit = 0;
    EXPECT_THAT([&] { trainer.update(); }, ThrowsMessage<RunError>(HasSubstr("blown up")));
    EXPECT_EQ(trainer.state().values, values);
    EXPECT_EQ(trainer.last_good_candidate().controller->network.weights, good.controller->network.weights);
}

TEST_F(Training, WhatCannotBeTrainedIsNamed) {
    start.parameters["drag"] = {0};
    const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
        {{}, "nothing to train"},
        {{"start", "lift"}, "train.parameters[1]: this scene cannot train \"lift\"; it can train drag, start, contr"},
        {{"target.center"}, "cannot train"},
        {{"start", "start"}, "twice"},
        {{"drag"}, "above zero"}};
    for (const auto& [trained, message] : cases) {
        settings.trained = trained;
        EXPECT_THAT([&] { Trainer(rollout, start, settings); }, ThrowsMessage<InputError>(HasSubstr(message)));
    }
}

} // namespace
} // namespace krene::test
