#include <krene/app/fluid_simulation.hpp>

#include <krene/core/io/contour.hpp>
#include <krene/core/model_wrapper.hpp>

#include <cmath>

namespace krene::app {
namespace {

class WithSurface final : public ModelWrapper {
public:
    WithSurface(std::unique_ptr<Model> model, int series, int dimensions, double spacing, Ranks ranks)
        : ModelWrapper(std::move(model)), series_(series), dimensions_(dimensions), spacing_(spacing), ranks_(ranks) {}

    void snapshot_series(int series, Frame& frame) override {
        if (series != series_) {
            ModelWrapper::snapshot_series(series, frame);
            return;
        }
        snapshot(particles_);
        const io::FluidSurface surface = io::fluid_surface(particles_, dimensions_, spacing_, ranks_);
        std::vector<double> points;
        for (const Triple& vertex : surface.mesh.vertices) {
            points.insert(points.end(), vertex.begin(), vertex.end());
        }
        FrameCells cells{dimensions_ == 2 ? FrameCells::Kind::line : FrameCells::Kind::triangle, {}};
        const auto append = [&](const auto& pieces) {
            for (const auto& piece : pieces) {
                cells.corners.insert(cells.corners.end(), piece.begin(), piece.end());
            }
        };
        append(surface.segments);
        append(surface.mesh.triangles);
        frame = {particles_.time, {"points", 3, std::move(points)}, {}, std::move(cells)};
    }

private:
    int series_;
    int dimensions_;
    double spacing_;
    Ranks ranks_;
    Frame particles_;
};

} // namespace

ParameterPlaces parameters_in_fluid(FluidStage& stage) {
    const auto axes = [&](Triple& vector) { return std::span(vector).first(stage.dimensions); };
    ParameterPlaces places = parameters_in_stage(stage);
    places["gravity"] = axes(stage.gravity);
    for (std::size_t k = 0; k < stage.fluids.size(); ++k) {
        places[indexed_key("fluid", k, "velocity")] = axes(stage.fluids[k].velocity);
    }
    for (std::size_t k = 0; k < stage.taps.size(); ++k) {
        places[indexed_key("tap", k, "at")] = axes(stage.taps[k].at);
        places[indexed_key("tap", k, "direction")] = axes(stage.taps[k].direction);
    }
    for (std::size_t k = 0; k < stage.bodies.size(); ++k) {
        Body& body = stage.bodies[k];
        places[indexed_key("body", k, "velocity")] = axes(body.velocity);
        if (body.density) {
            places[indexed_key("body", k, "density")] = {&*body.density, 1};
        } else if (body.period) {
            places[indexed_key("body", k, "stroke")] = axes(body.stroke);
        }
    }
    return places;
}

ModelPorts fluid_ports(const FluidStage& stage, double end, std::int64_t particles, const TrainingScene& training,
                       const ParameterPlaces& places) {
    ModelPorts ports = ports_of(stage, end, training, places);
    if (particles > 0) {
        ports.parameter_sizes["initial.positions"] = ports.parameter_sizes["initial.velocities"] =
            particles * stage.dimensions;
    }
    return ports;
}

Backdrop fluid_backdrop(const FluidStage& stage, const ParameterPlaces& places, const Output& output, double spacing,
                        bool has_limit) {
    Backdrop backdrop = backdrop_of(stage, places);
    backdrop.stand_on(stage.gravity);
    backdrop.grain = spacing;
    backdrop.starts_with_surface = output.surface;
    for (std::size_t k = 0; k < stage.taps.size(); ++k) {
        const Tap& tap = stage.taps[k];
        backdrop.taps.push_back({tap.at, tap.direction, tap.width, tap.schedule.value_or(std::vector{0.0})});
        backdrop.set_knob(indexed_key("tap", k, "rate"), tap.rate, tap.rate / 10, 4 * tap.rate);
    }
    for (std::size_t k = 0; k < stage.bodies.size(); ++k) {
        const Body& body = stage.bodies[k];
        Backdrop::Thing& thing = backdrop.bodies.emplace_back(
            body.density ? Backdrop::Thing{body.shape} : backdrop.movable(indexed_key("body", k), body.shape));
        if (body.pivot && !body.density) {
            backdrop.values[thing.anchors.emplace_back(indexed_key("body", k, "pivot"))].assign(
                body.pivot->begin(), body.pivot->begin() + stage.dimensions);
        }
        backdrop.has_hollow_body = backdrop.has_hollow_body || body.hollow;
    }
    if (!stage.taps.empty() && !has_limit) { // Room to leave the taps running until the domain is full.
        double cells = 1;
        for (int axis = 0; axis < stage.dimensions; ++axis) {
            cells *= (stage.domain.max[axis] - stage.domain.min[axis]) / spacing;
        }
        const auto limit = std::max(stage.particle_limit.value(), static_cast<std::int64_t>(std::min(cells, 3e5)));
        backdrop.live_overrides = {"particle_limit=" + std::to_string(limit)};
    }
    return backdrop;
}

void add_fluid_series(Simulation& simulation, const FluidStage& stage, const Output& output, double spacing,
                      std::int64_t particles, std::int64_t frame_bytes) {
    if (!stage.bodies.empty()) {
        simulation.series.emplace_back("bodies");
    }
    if (output.surface) {
        simulation.make_model = [make = simulation.make_model, series = static_cast<int>(simulation.series.size()),
                                 dimensions = stage.dimensions, spacing, ranks = stage.ranks] {
            return std::make_unique<WithSurface>(make(), series, dimensions, spacing, ranks);
        };
        simulation.series.emplace_back("surface");
    }
    const int real = bytes_of_reals(stage, 1);
    choose_frames(simulation, output, {{"velocity", 3 * real}, {"density", real}, {"pressure", real}}, particles,
                  frame_bytes);
    if (output.surface) {
        // That of a cube, with two vertices a spacing. Each takes about 80 bytes with its cells.
        const int d = stage.dimensions;
        const double vertices = 2 * d * std::pow(2 * std::pow(static_cast<double>(particles), 1.0 / d), d - 1);
        simulation.frame_file_bytes += std::llround(80 * vertices);
    }
}

void stir(Simulation::GradientProblem& problem, const TrainingPlan& training, double speed) {
    if (const auto size = training.ports.parameter_sizes.find("initial.velocities");
        size != training.ports.parameter_sizes.end()) {
        std::vector<double>& velocities = problem.start.parameters[size->first];
        velocities.resize(size->second);
        jitter_zeros(velocities, speed, training);
    }
}

} // namespace krene::app
