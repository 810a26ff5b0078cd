// What each release stored, under released/VERSION, must go on opening. Those files are never written again.

#include <krene/tests/app/program.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using testing::HasSubstr;

class Released : public Program {
protected:
    Released() { fs::copy(KRENE_RELEASED "/0.1.0", home.path(), fs::copy_options::recursive); }

    /// Returns what it printed.
    [[nodiscard]] std::string resume(const std::string& command, const std::string& folder,
                                     const Words& overrides) const {
        const Outcome outcome = krene(with({command, folder + "/scene.toml", "--out", folder, "--resume"}, overrides));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }
};

TEST_F(Released, ARunGoesOnFromItsLastProbes) {
    for (const auto& [folder, end] : {std::pair{"water", "0.02"}, {"clay", "0.02"}, {"flock", "0.4"}}) {
        const auto before = read_rows(home / folder / "probes.csv");
        EXPECT_THAT(resume("run", folder, {std::string("time.end=") + end}),
                    testing::ContainsRegex("resumed after step +" + std::to_string(before.size() - 1) + "\n"));
        const auto after = read_rows(home / folder / "probes.csv");
        EXPECT_NEAR(after.at(before.size()).back() / before.back().back(), 1, 0.3) << folder;
    }
}

TEST_F(Released, ATrainingAndItsController) {
    const nlohmann::json controller = json_in("training/controller.json");
    succeed(with({"run", "training/scene.toml"}, {"controller.file=training/controller.json"}));
    EXPECT_THAT(resume("train", "training", {}), HasSubstr("resumed after update"));
    EXPECT_NEAR(json_in("training/summary.json")["results"]["unseen"]["loss"]["mean"], 5.9678, 0.01);
    EXPECT_EQ(json_in("training/controller.json"), controller);
}

TEST_F(Released, SearchesAndTheirGenome) {
    succeed(with({"run", "gaits/scene.toml", "--out", "replay"}, {"behavior.file=gaits/best.json"}));
    EXPECT_NEAR(json_in("replay/summary.json")["results"]["fitness"], json_in("gaits/best.json")["fitness"], 1e-3);
    for (const char* folder : {"gaits", "cma"}) {
        EXPECT_THAT(resume("evolve", folder, {"evolve.generations=2"}), HasSubstr("resumed at generation"));
    }
}

TEST_F(Released, AReducedModelAndAStudy) {
    succeed(with({"run", "reduction/scene.toml", "--out", "reduced"},
                 {"reduce.file=reduction/model.h5", "reduce.tolerance=1"}));
    EXPECT_EQ(json_in("reduced/summary.json")["results"]["reduced_coordinates"], 2);
    succeed({"study", "--merge", "study.json", "--out", "report"});
    EXPECT_EQ(json_in("report/study.json")["tables"]["passes"].size(), 4);
}

} // namespace
} // namespace krene::test
