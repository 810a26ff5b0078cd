// The arithmetic of a study, on made-up times whose results are known.

#include <krene/app/study/analysis.hpp>
#include <krene/app/study/table.hpp>
#include <krene/core/model_wrapper.hpp>

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace krene::test {
namespace {

using namespace app::study;
using testing::DoubleEq;
using testing::ElementsAre;

/// On a machine of 10 GB/s and 100 Gflop/s, a step has a pass that the memory bounds at 1 ms, and one that arithmetic
/// bounds at 2 ms. The tree takes twice as long as the hash, and two threads are 1.6 times as fast as one.
Study made_up(const std::string& name, double slowness) {
    Study study{name, {}, {{1000}, {"single"}, {"hash", "tree"}, {1, 2}, {1}}, {}, {}};
    study.jobs.push_back({.kind = Job::Kind::machine, .setting = {}, .machine = Machine{}});
    study.jobs[0].machine->ceilings = {1e10, 1e11, 5e10};
    for (const Case& setting : study.sweep.cases()) {
        const double ms = 1e-3 * slowness * (setting.neighbors == "tree" ? 2 : 1) * (setting.threads == 1 ? 1.6 : 1) *
                          static_cast<double>(setting.size) / 1000;
        Trial trial;
        trial.particles = setting.size;
        trial.step_seconds = {30 * ms, 10 * ms, 8 * ms};
        trial.phases = {{"sort", 0, 4 * ms, 0}, {"move", 0, 2 * ms, 0}, {"push", 0, 4 * ms, 0}};
        trial.costs = {{"move", {0, 1'000'000, 10'000'000}}, {"push", {0, 200'000'000, 10'000'000}}};
        trial.answer = {{3, 4}, 100};
        study.jobs.push_back({.kind = Job::Kind::trial, .setting = setting, .trial = trial});
    }
    return study;
}

TEST(StudyAnalysis, RatesAndScaling) {
    const Study study = made_up("a", 1);
    const auto [median, least, most] = rate_of(*study.trial({1000, "single", "hash", 1, 2}));
    EXPECT_THAT((std::array{median, least, most}), ElementsAre(DoubleEq(1e5), DoubleEq(1e5 / 3), DoubleEq(1.25e5)));
    ASSERT_EQ(study.sweep.scalings().size(), 2);
    for (const Scaling& scaling : study.sweep.scalings()) {
        const std::vector<ScalingPoint> points = points_of(study, scaling);
        EXPECT_EQ(points.at(0).setting.size, scaling.is_weak ? 500 : 1000);
        EXPECT_DOUBLE_EQ(points.at(1).speed_up.median, 1.6);
        EXPECT_DOUBLE_EQ(points.at(1).efficiency, 0.8);
    }
}

TEST(StudyAnalysis, EachPassIsHeldToItsOwnRoof) {
    const std::vector<Placement> passes = placements_of(made_up("a", 1), {1000, "single", "tree", 1, 2});
    ASSERT_EQ(passes.size(), 2);
    EXPECT_TRUE(passes[0].is_bound_by_memory && !passes[1].is_bound_by_memory);
    EXPECT_DOUBLE_EQ(passes[0].efficiency(), 0.25);
    EXPECT_DOUBLE_EQ(passes[1].intensity(), 20);
    EXPECT_DOUBLE_EQ(passes[1].operations_per_second(), 2.5e10);
}

TEST(StudyAnalysis, PortabilityIsTheHarmonicMeanOrZero) {
    std::vector studies{made_up("a", 1), made_up("b", 3)};
    std::ranges::find(studies[1].jobs, Case{1000, "single", "tree", 1, 2}, &Job::setting)->trial.reset();
    std::map<std::string, double> found;
    for (const Portability& p : portabilities_of(studies)) {
        found[p.variant + ", " + p.subject + ", " + p.against] = portability(p.efficiencies);
    }
    EXPECT_DOUBLE_EQ(found.at("single, hash, step, the roofline"), 2 / (1 / 0.3 + 1 / 0.1));
    EXPECT_DOUBLE_EQ(found.at("single, hash, push, the roofline"), 0.25);
    EXPECT_DOUBLE_EQ(found.at("single, hash, step, the best structure"), 1);
    EXPECT_EQ(found.at("single, tree, step, the roofline"), 0);
    EXPECT_EQ(found.at("single, tree, step, the best structure"), 0);
}

TEST(StudyAnalysis, AnyAnswerThatStraysIsFound) {
    std::vector studies{made_up("a", 1)};
    studies[0].jobs[2].trial->answer.sketch = {6, 8};
    const std::vector<Agreement> agreements = agreements_of(studies);
    ASSERT_EQ(agreements.size(), 2);
    EXPECT_DOUBLE_EQ(agreements[0].distance, 0.05);
    EXPECT_TRUE(!agreements[0].holds() && agreements[1].holds());
}

/// Its velocities are zero until it steps.
class Gust final : public ModelWrapper {
public:
    Gust(std::vector<std::int64_t> ids, std::vector<double> velocities)
        : ModelWrapper(nullptr), ids_(std::move(ids)), velocities_(std::move(velocities)) {}

    void step(double /*target*/) override { has_stepped_ = true; }
    [[nodiscard]] std::int64_t particles() const override { return std::ssize(ids_); }
    void snapshot(Frame& frame) override {
        frame.fields = {{"id", 1, ids_},
                        {"velocity", 3, has_stepped_ ? velocities_ : std::vector<double>(velocities_.size())}};
    }

private:
    std::vector<std::int64_t> ids_;
    std::vector<double> velocities_;
    bool has_stepped_ = false;
};

TEST(StudyAnalysis, ASketchEstimatesTheDistanceBetweenFieldsInAnyOrder) {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    for (int trial = 0; trial < 20; ++trial) {
        std::vector<std::int64_t> ids(3000);
        std::iota(ids.begin(), ids.end(), trial * 3000);
        std::vector<double> velocities(3 * ids.size());
        std::ranges::generate(velocities, [&] { return normal(random); });
        const auto answer = [&] {
            Gust gust(ids, velocities);
            return step_to_answer(gust, {}, 1, 0);
        };
        const Answer first = answer();
        std::swap(ids[0], ids[1]);
        std::swap_ranges(velocities.data(), &velocities[3], &velocities[3]);
        EXPECT_LT(first.distance_to(answer()), 1e-12);
        for (double& velocity : velocities) {
            velocity += 0.05 * normal(random);
        }
        EXPECT_THAT(first.distance_to(answer()), testing::AllOf(testing::Gt(0.025), testing::Lt(0.1)));
    }
}

TEST(StudyAnalysis, TextStaysTextInATable) {
    const Table table{"", {{"a", "<A>"}, {"b", "B", Table::Column::percent}}, {{"=1,\"<b>", -0.5}, {"x", nullptr}}};
    EXPECT_EQ(table.to_csv(), "a,b\n\"'=1,\"\"<b>\",-0.5\nx,\n");
    EXPECT_THAT(table.to_html(),
                testing::AllOf(testing::HasSubstr("&#60;b&#62;</td><td>-50.0%"), testing::HasSubstr("&#60;A")));
    EXPECT_EQ(table.to_json()[0]["a"], "=1,\"<b>");
}

} // namespace
} // namespace krene::test
