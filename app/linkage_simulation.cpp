#include <krene/app/models.hpp>

#include <krene/app/evolve/genome_file.hpp>
#include <krene/app/scene/linkage_scene.hpp>
#include <krene/app/training/planner.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/search/replay.hpp>

#include <fmt/format.h>

#include <utility>

namespace krene::app {
namespace {

/// A point or a rod may be called "x", so only these two probes are vectors.
ModelPorts ports_of(const search::Creature& creature) {
    ModelPorts ports;
    ports.dimensions = 2;
    ports.end = creature.body.definition.time.end;
    for (const std::string& column : search::probe_columns(creature)) {
        if (column == "center.x" || column == "velocity.x") {
            ports.probes.push_back({.name = column.substr(0, column.size() - 2), .columns = {column}});
        } else if (column == "center.y" || column == "velocity.y") {
            ports.probes.back().columns.push_back(column);
        } else {
            ports.probes.push_back({.name = column, .columns = {column}});
        }
    }
    return ports;
}

[[noreturn]] void refuse_gradient() {
    throw InputError("model", "a linkage has no gradient; optimise it with krene evolve");
}

TrainingPlan plan_search(TrainingScene& scene, const ModelPorts& ports, const Document& document, InputFiles& inputs) {
    require(!scene.target, "target", "a linkage has a [goal], not a target");
    require(!scene.controller, "controller", "a linkage has a [behavior], not a controller");
    require(!scene.train || !scene.train->parameters || scene.train->parameters->empty(), "train.parameters",
            "a linkage has no gradient; name them in evolve.parameters");
    EvolveScene& evolve = scene.evolve.emplace(scene.evolve.value_or(EvolveScene()));
    if (!evolve.method && !evolve.parameters) {
        evolve.method = EvolveScene::Method::genetic;
    }
    return plan_training(scene, ports, document, inputs);
}

} // namespace

Simulation prepare_linkage(const Document& document, Ranks /*ranks*/) {
    LinkageScene scene;
    read_keys(document, [&](Keys& keys) { scene.declare(keys); });
    require(scene.dimensions == 2, "gravity", "a linkage moves in 2D, so its vectors have two components");
    search::Creature creature = search::make_creature(scene.definition, scene.behavior, scene.goal);
    const ModelPorts ports = ports_of(creature);

    Simulation simulation;
    search::Genome genome = creature.inert_genome();
    if (scene.genome_file) {
        genome = simulation.inputs.parse(document, "behavior.file", *scene.genome_file, "genome",
                                         [&](const InputFile& file) {
                                             simulation.genome_origin = file.origin;
                                             return load_genome(file, creature);
                                         });
    }
    simulation.training = plan_search(scene.training, ports, document, simulation.inputs);
    simulation.schedule = {scene.definition.time.end, scene.output.interval};

    scene.definition = creature.body.definition;
    scene.behavior = creature.behavior;
    scene.goal = creature.goal;
    scene.output.interval = simulation.schedule.interval();
    simulation.scene = write_keys([&](Keys& keys) { scene.declare(keys); });

    const linkage::Figure& figure = creature.body.figure;
    const auto points = std::ssize(figure.points);
    const bool is_single = scene.definition.precision == linkage::Precision::single;
    simulation.title = fmt::format("a linkage, {} precision", is_single ? "single" : "double");
    simulation.series = {"linkage", "ground"};
    simulation.outcomes = {"fitness"};
    simulation.counts = {{.name = "rods", .value = std::ssize(figure.links)}};
    simulation.derived = {
        {.name = "length", .value = figure.length(), .unit = "m"},
        {.name = "mass", .value = figure.mass(), .unit = "kg"},
        {.name = "decision interval", .value = *creature.behavior.interval, .unit = "s"},
        {.name = "least time constant", .value = creature.behavior.time_constants->front(), .unit = "s"}};
    simulation.backdrop.look = Look::rods;
    simulation.backdrop.dimensions = 2;
    simulation.backdrop.up = 1;
    simulation.backdrop.add_knobs("gravity", std::span(scene.definition.gravity).first(2));
    simulation.time_step = creature.body.step();
    simulation.memory_bytes = search::replay_bytes(creature);
    simulation.frame_file_bytes = io::vtu_bytes(points, 40 * points) + io::vtu_bytes(2, 48);
    simulation.probe_columns = static_cast<std::int64_t>(ports.observed().probes());
    simulation.creature = std::make_shared<search::Creature>(creature);
    simulation.make_model = [creature, genome] { return search::make_replay(creature, genome); };
    simulation.make_batch = [](int /*worlds*/) -> std::unique_ptr<Batch> { refuse_gradient(); };
    simulation.make_gradient_problem = []() -> Simulation::GradientProblem { refuse_gradient(); };
    return simulation;
}

} // namespace krene::app
