#include <krene/tests/app/scenes.hpp>

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace krene::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string written(app::SphScene scene) {
    return app::write_keys([&](app::Keys& keys) { scene.declare(keys); });
}

constexpr const char* every_key = R"(model = "sph"
dimensions = 3
precision = "double"
gravity = [1, 2, 3]
domain = { min = [4, 5, 6], max = [7, 8, 9], periodic = [true, false, true] }
fluid = [{ sphere = { center = [1, 1, 2], radius = 3 }, velocity = [5, 8, 13] },
         { box = { min = [0, 1, 0], max = [2, 3, 2] } }]
obstacle = [{ cylinder = { from = [1, 0, 0], to = [2, 0, 0], radius = 4 }, slip = true, velocity = [0, 0, 7] }]
probe = [{ name = "gauge", kind = "height", at = [3, 2, 1] }]
actuator = [{ box = { min = [0, 0, 0], max = [1, 1, 1] }, gain = [1, 3, 5], control = [2, 4, 6] }]
target = { center = [7, 7, 8], box = { min = [1, 1, 1], max = [9, 9, 9] } }
objective = [{ name = "a", probe = "b", reduce = "final", weight = 27, value = 28, file = "c", columns = ["d", "e"] }]
time = { end = 20, step = 21, cfl = 22, scheme = "euler" }
output = { interval = 23 }
[sph]
spacing = 10
density = 11
viscosity = 12
sound_speed = 13
exponent = 14
background_pressure = 15
kernel = "poly6_spiky"
support = 16
density_method = "summation"
density_diffusion = 17
artificial_viscosity = 18
acoustic_damping = 25
mass = 26
[controller]
file = "f"
inputs = ["g"]
hidden = []
activation = "linear"
initial = [29]
ranges = [{ input = "h", min = 30, max = 31 }]
[train]
parameters = "i"
updates = 32
batch = 33
targets = 34
unseen = 35
seed = 36
optimiser = "sgd"
rate = 37
decay = 38
beta1 = 39
beta2 = 40
sample_clip = 41
clip = 42
memory = 43
[walls]
kind = "collision"
restitution = 19
slip = true
y_max = { slip = false, velocity = [24, 0, 0] }
)";

TEST(Scene, EveryKeyReachesItsVariable) {
    for (const auto& [d, output, training] : {read_scene(every_key), read_scene(written(read_scene(every_key)))}) {
        const sph::Settings& s = d.sph;
        const std::vector<std::optional<double>> numbers{s.spacing,
                                                         s.density,
                                                         s.viscosity,
                                                         s.sound_speed,
                                                         s.exponent,
                                                         s.background_pressure,
                                                         s.support,
                                                         s.density_diffusion,
                                                         s.artificial_viscosity,
                                                         d.walls.restitution,
                                                         d.time.end,
                                                         d.time.step,
                                                         d.time.cfl,
                                                         output.interval,
                                                         d.walls.sides[3].velocity[0],
                                                         s.acoustic_damping,
                                                         s.mass};
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            EXPECT_TRUE(numbers[i] == 10.0 + i) << i;
        }

        const auto& sphere = std::get<Sphere>(d.fluids.at(0).shape);
        const auto& box = std::get<Box>(d.fluids.at(1).shape);
        const auto& cylinder = std::get<Cylinder>(d.obstacles.at(0).shape);
        const std::vector<Triple> vectors{d.gravity,
                                          d.domain.min,
                                          d.domain.max,
                                          sphere.center,
                                          d.fluids[0].velocity,
                                          box.min,
                                          box.max,
                                          cylinder.from,
                                          cylinder.to,
                                          d.obstacles[0].surface.velocity,
                                          d.probes.at(0).at.value()};
        const std::vector<Triple> expected{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 1, 2}, {5, 8, 13}, {0, 1, 0},
                                           {2, 3, 2}, {1, 0, 0}, {2, 0, 0}, {0, 0, 7}, {3, 2, 1}};
        EXPECT_EQ(vectors, expected);
        EXPECT_TRUE(sphere.radius == 3 && cylinder.radius == 4);
        EXPECT_TRUE(d.domain.periodic[0] && !d.domain.periodic[1] && d.domain.periodic[2]);
        EXPECT_TRUE(d.walls.slip && d.walls.sides[3].slip == false && !d.walls.sides[2].slip.has_value());
        EXPECT_TRUE(d.obstacles[0].surface.slip == true);
        EXPECT_TRUE(d.precision == Precision::double_ && d.time.scheme == sph::Scheme::euler);
        EXPECT_TRUE(s.kernel == sph::KernelKind::poly6_spiky && s.density_method == sph::DensityMethod::summation);
        EXPECT_TRUE(d.walls.kind == sph::WallKind::collision && d.probes[0].kind == ProbeKind::height);
        EXPECT_EQ(d.probes[0].name, "gauge");
    }
}

TEST(Scene, EveryKeyOfTrainingReachesItsVariable) {
    using Words = std::vector<std::string>;
    for (const auto& [d, output, training] : {read_scene(every_key), read_scene(written(read_scene(every_key)))}) {
        const auto& term = training.objective.at(0);
        const auto& network = training.controller.value();
        const auto& train = training.train.value();
        const Optimiser& optimiser = train.optimiser;
        const std::vector<std::optional<double>> numbers{term.weight,
                                                         term.value->at(0),
                                                         network.initial->at(0),
                                                         network.ranges.at(0).min,
                                                         network.ranges[0].max,
                                                         train.updates,
                                                         train.batch,
                                                         train.targets,
                                                         train.unseen,
                                                         train.seed,
                                                         optimiser.rate,
                                                         optimiser.decay,
                                                         optimiser.betas[0],
                                                         optimiser.betas[1],
                                                         optimiser.sample_clip,
                                                         optimiser.clip,
                                                         train.memory};
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            EXPECT_TRUE(numbers[i] == 27.0 + i) << i;
        }
        EXPECT_EQ((Words{*term.name, term.probe, *term.file, term.columns->at(0), term.columns->at(1), *network.file,
                         network.inputs->at(0), network.ranges[0].column, train.parameters->at(0)}),
                  (Words{"a", "b", "c", "d", "e", "f", "g", "h", "i"}));
        EXPECT_EQ(
            (std::vector{d.actuators.at(0).gain, d.actuators[0].control, d.target.value(), training.target->box->max}),
            (std::vector<Triple>{{1, 3, 5}, {2, 4, 6}, {7, 7, 8}, {9, 9, 9}}));
        EXPECT_TRUE(network.hidden.value().empty() && network.activation == Activation::linear);
        EXPECT_TRUE(term.reduce == Reduction::final && optimiser.method == Optimiser::Method::sgd);
    }
}

TEST(Scene, DimensionsFollowTheDomain) {
    EXPECT_EQ(read_scene(small_dam).definition.dimensions, 2);
}

TEST(Scene, AnyNumberAndAnyNameSurviveWriting) {
    std::mt19937_64 random(1);
    const std::vector<std::string> pieces{"\"",   "'", "\\", "\n", "\r", "\t", "\x01",
                                          "\x7f", "#", "é",  "水", "🌊", " ",  "a"};
    const std::vector<double> special{-0.0, 5e-324, 1e15, 1e16, 9007199254740994.0, 1.7976931348623157e308};
    app::SphScene scene = read_scene(small_dam);
    for (std::size_t trial = 0; trial < 500; ++trial) {
        const double number = trial < special.size() ? special[trial] : std::bit_cast<double>(random());
        if (!std::isfinite(number)) {
            continue;
        }
        std::string name;
        for (std::size_t i = 0; i < trial % 8; ++i) {
            name += pieces[random() % pieces.size()];
        }
        scene.definition.gravity[1] = number;
        scene.definition.probes[0].name = name;

        const sph::Definition back = read_scene(written(scene)).definition;
        ASSERT_EQ(std::bit_cast<std::uint64_t>(back.gravity[1]), std::bit_cast<std::uint64_t>(number)) << number;
        ASSERT_EQ(back.probes[0].name, name);
    }
}

TEST(Scene, FaultsNameTheirLineAndCause) {
    const std::vector<std::array<const char*, 3>> cases{
        {"spacing", "spcing", "a.toml:7: sph.spcing: unknown key; the nearest valid key is 'spacing'"},
        {"model", "modle", "a.toml:1: modle: unknown key; the nearest valid key is 'model'"},
        {"[domain]", "[Domain]", "a.toml:3: Domain: unknown key; the nearest valid key is 'domain'"},
        {"min = [0, 0]\n", "mim = [0, 0]\n", "a.toml:4: domain.mim: unknown key; the nearest valid key is 'min'"},
        {"box", "bx", "a.toml:9: fluid[0].bx: unknown key; the nearest valid key is 'box'"},
        {"[sph]", "[sph]\nvisc = 1", "a.toml:7: sph.visc: unknown key; the nearest valid key is 'viscosity'"},
        {"spacing = 0.01", "", "a.toml:6: sph.spacing: this key is required"},
        {"[time]\nend = 0.03", "", "a.toml: time.end: this key is required"},
        {"min = [0, 0]\n", "", "a.toml:3: domain.min: an array of 2 or 3 numbers is required"},
        {"model = \"sph\"", "", "a.toml: model: this key is required"},
        {"\"sph\"", "\"flip\"", R"(a.toml:1: model: expected "sph", found the text "flip")"},
        {"0.03\n[out", "\"0.03\"\n[out", R"(a.toml:14: time.end: expected a number, found the text "0.03")"},
        {"spacing = 0.01", "spacing = nan", "a.toml:7: sph.spacing: expected a finite number"},
        {"-9.81", "\n-inf", "a.toml:3: gravity[1]: expected a finite number"},
        {"-9.81", "0, -9.81", "a.toml:2: gravity: expected an array of 2 numbers in a 2D scene, found an array of 3"},
        {"min = [0, 0]\n", "min = [0]\n", "a.toml:4: domain.min: expected an array of 2 or 3 numbers"},
        {"[domain]", "dimensions = 4\n[domain]", "a.toml:3: dimensions: expected 2 or 3"},
        {"[sph]", "periodic = [1, 0]\n[sph]", "a.toml:6: domain.periodic[0]: expected true or false"},
        {"[sph]", "[sph]\nexponent = 7.5", "a.toml:7: sph.exponent: expected a whole number"},
        {"[sph]", "[sph]\nexponent = 4294967303", "a.toml:7: sph.exponent: expected a smaller number"},
        {"[sph]", "[sph]\nkernel = 1", R"(a.toml:7: sph.kernel: expected "wendland" or "cubic" or "poly6_spiky")"},
        {"[[fluid]]", "[fluid]", "a.toml:8: fluid: expected [[fluid]], in double brackets, found a table"},
        {"[time]", "[[time]]", "a.toml:13: time: expected a table, found an array of 1"},
        {"box", "sphere = {}\nbox", "a.toml:8: fluid[0]: expected exactly one of box, sphere, cylinder"},
        {"spacing = 0.01", "spacing = 0,01", "a.toml:7: Error while parsing"},
        {small_dam, "# nothing", "a.toml: the scene is empty"},
    };
    for (const auto& [good, bad, message] : cases) {
        EXPECT_THAT(refusal_of(small_dam_with(good, bad)), StartsWith(message));
    }
}

TEST(Scene, AMisplacedKeyIsToldWhereItBelongs) {
    EXPECT_THAT(refusal_of(small_dam_with("[sph]", "precision = 'double'\n[sph]")),
                HasSubstr("'precision' belongs above the first table"));
    EXPECT_THAT(refusal_of(small_dam_with("[sph]", "[sph]\ncfl = 1")), HasSubstr("'cfl' belongs in time"));
}

TEST(Scene, DamagedTextIsReadOrRefused) {
    std::mt19937 random(2);
    const std::string letters = "[]{}=,.\"'#\n\r\\ -+e019ax\xc3\xff";
    for (int trial = 0; trial < 5000; ++trial) {
        std::string text = trial % 2 == 0 ? small_dam : every_key;
        for (int edit = 0; edit <= trial % 3; ++edit) {
            text.replace(random() % text.size(), random() % 4, random() % 2, letters[random() % letters.size()]);
        }
        const std::string outcome = refusal_of(text);
        ASSERT_TRUE(outcome == "nothing thrown" || outcome.starts_with("a.toml")) << outcome;
    }
}

TEST(Scene, WindowsTextReadsTheSame) {
    std::string text = "\xef\xbb\xbf";
    for (const char letter : std::string(small_dam)) {
        text += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    const Scratch scratch;
    write_text(scratch / "DAM.TOML", text);
    EXPECT_EQ(written(read_scene(app::read_scene_file(scratch / "DAM.TOML"))), written(read_scene(small_dam)));
}

TEST(Scene, WhatCannotBeASceneIsNamed) {
    const Scratch scratch;
    const auto refusal = [](const fs::path& path) {
        return message_of<InputError>([&] { app::read_scene_file(path); });
    };
    write_text(scratch / "wide", std::string("\xff\xfem\0o\0d\0", 8));
    write_text(scratch / "huge", "");
    fs::resize_file(scratch / "huge", 1 << 30);
    EXPECT_THAT(refusal(scratch / "wide"), HasSubstr("UTF-16"));
    EXPECT_THAT(refusal(scratch / "huge"), HasSubstr("too large"));
    EXPECT_THAT(refusal(scratch / "absent"), HasSubstr("absent: cannot read the scene: No such file"));
    EXPECT_THAT(refusal(scratch.path()), HasSubstr("Is a directory"));
}

} // namespace
} // namespace krene::test
