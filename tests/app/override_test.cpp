#include <krene/tests/app/scenes.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using testing::StartsWith;

TEST(Override, ReachesEveryKindOfKey) {
    const sph::Definition d =
        read_scene(small_dam, {"time.end=1", "time.end = 2", "precision=double", "gravity[1]=-1.6",
                               "fluid[0].box.max=[0.2, 0.25]", "fluid.0.box.min.0=0.05", "walls.y_max.slip=true",
                               "probe[0].name=left/it's a=b", "probe[1]={name='new', at=[1, 2]}",
                               "obstacle[0].sphere.center=[3, 4]", "obstacle[0].sphere.radius=5"})
            .definition;
    EXPECT_EQ(d.time.end, 2);
    EXPECT_EQ(d.precision, Precision::double_);
    EXPECT_EQ(d.gravity, (Triple{0, -1.6, 0}));
    EXPECT_EQ(std::get<Box>(d.fluids.at(0).shape).min, (Triple{0.05, 0, 0}));
    EXPECT_EQ(std::get<Box>(d.fluids.at(0).shape).max, (Triple{0.2, 0.25, 0}));
    EXPECT_EQ(d.walls.sides[3].slip, true);
    EXPECT_EQ(d.probes.at(0).name, "left/it's a=b");
    EXPECT_EQ(d.probes.at(1).name, "new");
    EXPECT_EQ(std::get<Sphere>(d.obstacles.at(0).shape).radius, 5);
}

TEST(Override, FaultsNameTheArgument) {
    const std::vector<std::array<std::string, 2>> cases{
        {"sph.spcing=1", "sph.spcing: unknown key; the nearest valid key is 'spacing'"},
        {"tme.end=1", "tme: unknown key; the nearest valid key is 'time'"},
        {"time.end=soon", "time.end: expected a number"},
        {"time.end=inf", "time.end: expected a finite number"},
        {"time={}", "time.end: this key is required"},
        {"time.end", "expected KEY=VALUE"},
        {"time.end=", "expected KEY=VALUE"},
        {"=1", "expected KEY=VALUE"},
        {"time..end=1", "expected KEY=VALUE"},
        {"time.end=1\ncfl=2", "expected one value"},
        {"gravity=[0, 1", "Error while parsing array"},
        {"probe[0].name=\xff", ""},
        {"time.end.soon=1", "time.end is a value"},
        {"fluid.velocity=[1, 0]", "fluid is an array; name one entry, as in fluid[0]"},
        {"fluid[2].velocity=[1, 0]", "fluid has 1 entries"},
    };
    for (const auto& [assignment, cause] : cases) {
        EXPECT_THAT(refusal_of(small_dam, {assignment}),
                    StartsWith(("--set " + assignment).append(": ").append(cause)));
    }
}

TEST(Override, AModelsRefusalIsTracedToWhereItsKeyWasGiven) {
    const app::Document document(small_dam, "a.toml", {"time.end=1", "time.end=2", "fluid.0.box.max=[9, 9]"});
    const auto located = [&](const char* key) { return std::string(document.locate({key, "bad"}).what()); };
    EXPECT_EQ(located("sph.spacing"), "a.toml:7: sph.spacing: bad");
    EXPECT_EQ(located("probe[0].name"), "a.toml:11: probe[0].name: bad");
    EXPECT_EQ(located("time.step"), "a.toml:13: time.step: bad");
    EXPECT_EQ(located("walls.y_max.velocity"), "a.toml: walls.y_max.velocity: bad");
    EXPECT_EQ(located("time.end"), "--set time.end=2: time.end: bad");
    EXPECT_EQ(located("fluid[0].box"), "a.toml:9 with --set fluid.0.box.max=[9, 9]: fluid[0].box: bad");
}

} // namespace
} // namespace krene::test
