#include <krene/app/models.hpp>

#include <krene/app/reduce/job.hpp>
#include <krene/app/reduce/model_file.hpp>
#include <krene/app/scene/elastic_scene.hpp>
#include <krene/app/scene/tree.hpp>
#include <krene/app/training/planner.hpp>
#include <krene/app/view/elastic_backdrop.hpp>
#include <krene/autodiff/training/controlled_model.hpp>
#include <krene/core/io/volume_reader.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/core/model_wrapper.hpp>
#include <krene/physics/elastic/checks.hpp>
#include <krene/physics/elastic/elastic.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

namespace krene::app {
namespace {

using elastic::Problem;
using linear::Vector;

/// The mesh sets the length of every vector, so it is read before the other keys.
void load_mesh(const Document& document, ElasticScene& scene, InputFiles& inputs) {
    scene.mesh_file = document.tree().root.at_path("body.mesh").value<std::string>();
    if (!scene.mesh_file) {
        return;
    }
    const auto read = [&](const InputFile& file) {
        return io::read_volume_mesh(std::string(file.origin), [&](const std::string& name) {
            return inputs.read(name, "mesh", Encoding::any).text;
        });
    };
    const auto mesh = std::make_shared<VolumeMesh>(
        inputs.parse(document, "body.mesh", *scene.mesh_file, "mesh", read, Encoding::any));
    scene.definition.dimensions = mesh->dimensions;
    scene.definition.body.mesh = mesh;
}

Vector displacement_in(const InputFile& file, const Problem& problem) {
    const io::DeformedFrame frame = io::read_deformed_frame(file.text, file.origin);
    const int d = problem.dimensions();
    bool fits = frame.positions.size() == problem.mesh.nodes.size();
    Vector displacement(problem.unknowns());
    for (int k = 0; fits && k < displacement.size(); ++k) {
        displacement[k] = frame.displacements[k / d][k % d];
        fits = std::abs(frame.positions[k / d][k % d] - displacement[k] - problem.mesh.nodes[k / d][k % d]) <
               1e-6 * problem.size;
    }
    if (!fits) {
        throw InputError(file.origin + ": this frame is of another mesh, or another scale or order of it");
    }
    return displacement;
}

/// A series becomes the list of its frames, so that the saved scene names their copies.
void load_frames(ElasticScene::Reduce& reduce, const Problem& problem, const Document& document, InputFiles& inputs) {
    std::vector<std::string> copies;
    std::vector<double> displacements;
    try {
        for (const std::string& name : *reduce.frame_files) {
            const std::filesystem::path path = document.resolve("reduce.frames", name);
            const bool is_series = path.extension() == ".pvd" || path.extension() == ".PVD";
            for (const std::string& frame : is_series ? io::read_frame_list(read_file(path, "series", 64), path)
                                                      : std::vector{path.filename().string()}) {
                const InputFile& file = inputs.read(path.parent_path() / frame, "frame", Encoding::any);
                const Vector displacement = displacement_in(file, problem);
                displacements.insert(displacements.end(), displacement.begin(), displacement.end());
                copies.push_back(file.copy);
            }
        }
    } catch (const InputError& error) {
        throw InputError("reduce.frames", error.what());
    }
    reduce.frames = linear::vector_of(displacements).reshaped(problem.unknowns(), std::ssize(copies));
    reduce.frame_files = copies;
}

void plan_reduction(ElasticScene::Reduce& reduce, const Problem& problem, const Document& document,
                    InputFiles& inputs) {
    for (const std::string& name : reduce.compare.value_or(std::vector<std::string>())) {
        const auto found = std::ranges::find(reduced::basis_names, name);
        require(found != reduced::basis_names.end(), "reduce.compare",
                fmt::format("expected any of {}, found \"{}\"", fmt::join(reduced::basis_names, ", "), name));
        reduce.rivals.push_back(static_cast<reduced::Basis>(found - reduced::basis_names.begin()));
    }
    if (reduce.frame_files) {
        require(reduce.basis == reduced::Basis::pod, "reduce.frames", "are only for basis = \"pod\"");
        load_frames(reduce, problem, document, inputs);
    }
    require(reduce.tolerance > 0, "reduce.tolerance", "must be positive");
    reduced::check(reduce, problem);
}

ModelPorts ports_of(const Problem& problem) {
    const elastic::Definition& definition = problem.definition;
    ModelPorts ports;
    ports.dimensions = definition.dimensions;
    ports.controls = definition.time ? static_cast<int>(problem.actuated.size()) : 0;
    ports.end = definition.time ? definition.time->end : 0;
    auto column = problem.probe_columns.begin();
    for (const elastic::Probe& probe : definition.probes) {
        ports.probes.push_back({probe.name, {column, column + ports.dimensions}});
        column += ports.dimensions;
    }
    for (const Problem::Named& named : problem.names) {
        ports.parameter_sizes[named.name] = named.size;
    }
    return ports;
}

/// A run of a scene that names a saved model.
class Checked final : public ModelWrapper, public WithFindings {
public:
    Checked(std::unique_ptr<Model> model, reduced::Verdict verdict)
        : ModelWrapper(std::move(model)), verdict_(std::move(verdict)) {}

    [[nodiscard]] std::vector<Simulation::Quantity> findings() const override {
        return {{"reduced_coordinates", verdict_.system ? static_cast<double>(verdict_.system->size()) : 0, ""},
                {"estimated_error", verdict_.estimated_error, ""}};
    }

private:
    reduced::Verdict verdict_;
};

std::unique_ptr<Model> model_of(const std::shared_ptr<const Problem>& problem, const TrainingPlan& training,
                                const reduced::Model* saved, double tolerance) {
    Vector values = problem->values;
    for (const auto& [name, trained] : training.start.parameters) {
        values.segment(problem->find(name)->first, std::ssize(trained)) = linear::vector_of(trained);
    }
    const std::optional<Controller>& controller = training.start.controller;
    reduced::Verdict verdict{nullptr, "its residual cannot be checked under a controller"};
    if (saved != nullptr && !controller) {
        verdict = judge(*saved, *problem, values, tolerance);
    }
    if (saved != nullptr && !verdict.system) {
        std::cout << "The reduced model does not apply: " << verdict.reason << ". Solving in full.\n";
    }
    std::unique_ptr<Model> model = elastic::make_model(problem, values, verdict.system);
    model = controller ? with_controller(std::move(model), *controller, {}) : std::move(model);
    return saved != nullptr ? std::make_unique<Checked>(std::move(model), verdict) : std::move(model);
}

Simulation::GradientProblem gradient_problem(elastic::Definition definition, const TrainingPlan& training) {
    Simulation::GradientProblem problem{"the objective", nullptr, training.objective, training.start};
    definition.solver.tolerance = std::min(definition.solver.tolerance, 1e-11);
    if (problem.objective.empty()) {
        problem.title = "the final place of the centre of mass";
        definition.probes.push_back({"(center)", elastic::Probe::Kind::center});
        problem.objective = {{.name = "(center)",
                              .columns = {"(center).x", "(center).y"},
                              .reduction = Reduction::final,
                              .goal = {1, 2}}};
        if (definition.time) {
            definition.time->end = std::min(definition.time->end, 20 * definition.time->step.value());
        }
    }
    problem.batch = elastic::make_batch(elastic::make_problem(definition), 1);
    return problem;
}

void describe(Simulation& simulation, const Problem& problem) {
    const elastic::Definition& definition = problem.definition;
    const std::int64_t nodes = problem.pattern.rows();
    simulation.title =
        fmt::format("a soft body in {}D, of {} elements, by {}", definition.dimensions,
                    problem.mesh.order == 1 ? "linear" : "quadratic",
                    problem.solver == elastic::LinearSolver::cholesky ? "Cholesky" : "conjugate gradients");
    simulation.series = {"body"};
    simulation.outcomes = problem.probe_columns;
    simulation.counts = {{.name = "elements", .value = problem.mesh.elements()}, {.name = "nodes", .value = nodes}};
    simulation.derived = {{.name = "size", .value = problem.size, .unit = "m"},
                          {.name = "mass", .value = problem.total_mass, .unit = "kg"}};
    simulation.time_step = definition.time ? definition.time->step.value() : 0;
    simulation.memory_bytes = static_cast<std::int64_t>(bytes_for(definition, problem.mesh.elements(), problem.solver));
    simulation.frame_file_bytes = io::vtu_bytes(nodes, 104 * nodes + 4 * std::ssize(problem.mesh.connectivity));
    simulation.restart_bytes = definition.time ? 40 * problem.unknowns() : 0;
    simulation.probe_columns = std::ssize(problem.probe_columns);
}

} // namespace

Simulation prepare_elastic(const Document& document, Ranks /*ranks*/) {
    ElasticScene scene;
    Simulation simulation;
    load_mesh(document, scene, simulation.inputs);
    const std::optional<std::string> mesh_copy = scene.mesh_file;
    read_keys(document, [&](Keys& keys) { scene.declare(keys); });
    const std::shared_ptr<const Problem> problem = elastic::make_problem(scene.definition);
    scene.mesh_file = mesh_copy;
    scene.definition = problem->definition;
    const std::optional<elastic::Time>& time = scene.definition.time;

    ElasticScene::Reduce defaults;
    ElasticScene::Reduce& reduce = scene.reduce ? *scene.reduce : defaults;
    if (!scene.reduce) {
        require_held(*problem); // A free body still has modes.
    }
    plan_reduction(reduce, *problem, document, simulation.inputs);
    std::shared_ptr<const reduced::Model> saved;
    if (reduce.file) {
        const auto load = [&](const InputFile& file) {
            return std::make_shared<reduced::Model>(load_reduced_model(file, *problem));
        };
        saved = simulation.inputs.parse(document, "reduce.file", *reduce.file, "reduced model", load, Encoding::any);
    }

    require(!scene.training.target, "target", "a soft body has no target; give an objective a value");
    for (std::size_t k = 0; k < scene.training.objective.size(); ++k) {
        require(time || !scene.training.objective[k].file, element_key("objective", k) + ".file",
                "has values over time, and the scene has no [time]");
    }
    simulation.training = plan_training(scene.training, ports_of(*problem), document, simulation.inputs);
    if (time) {
        simulation.schedule = {time->end, scene.output.interval};
        scene.output.interval = simulation.schedule.interval();
    }
    simulation.scene = write_keys([&](Keys& keys) { scene.declare(keys); });
    describe(simulation, *problem);
    const bool is_shown = scene.reduce || !time;
    simulation.backdrop = elastic_backdrop(*problem, is_shown);
    simulation.reduce =
        std::make_shared<ReduceJob>(ReduceJob{problem, static_cast<const reduced::Settings&>(reduce), saved, is_shown});
    simulation.make_model = [problem, training = simulation.training, saved, tolerance = reduce.tolerance] {
        return model_of(problem, training, saved.get(), tolerance);
    };
    simulation.make_batch = [problem](int worlds) { return elastic::make_batch(problem, worlds); };
    simulation.make_gradient_problem = [problem, training = simulation.training] {
        return gradient_problem(problem->definition, training);
    };
    return simulation;
}

} // namespace krene::app
