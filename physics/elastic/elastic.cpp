#include <krene/physics/elastic/elastic.hpp>

#include <krene/core/clocked_batch.hpp>
#include <krene/core/in_turn.hpp>
#include <krene/physics/elastic/checks.hpp>
#include <krene/physics/elastic/integrator.hpp>
#include <krene/physics/elastic/vibration.hpp>

namespace krene::elastic {

namespace {

/// One world. Several take turns on one system, which keeps nothing from one step to the next.
class World final : public ClockedBatch {
public:
    World(std::shared_ptr<const Problem> problem, const Vector& values, std::shared_ptr<System> system)
        : ClockedBatch(1, problem->definition.time ? problem->definition.time->end : 0,
                       problem->definition.time ? problem->definition.time->step : 1),
          problem_(std::move(problem)), system_(std::move(system)), integrator_(*system_), motions_(2) {
        for (const auto& [name, first, size, positive] : problem_->names) {
            settings().declare({name, size, positive}, leading(size, &values[first]));
        }
    }

    [[nodiscard]] int controls() const override {
        return problem_->definition.time ? static_cast<int>(problem_->actuated.size()) : 0;
    }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return problem_->probe_columns; }

    [[nodiscard]] std::vector<double> sample_probes() override {
        const Vector values = system_->probes(motions_[last_].now);
        return {values.begin(), values.end()};
    }

    void allocate(int states, int /*records*/) override { motions_.assign(states, {}); }

    [[nodiscard]] Footprint footprint() const override {
        const Definition& definition = problem_->definition;
        return {static_cast<std::int64_t>(bytes_for(definition, problem_->mesh.elements(), problem_->solver)),
                8 * (5 * system_->size() + values_.size()), 1};
    }

    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override {
        const auto size = static_cast<int>(settings().get(name, world).size());
        return leading(size, &by_values_[problem_->find(name)->first]);
    }

    [[nodiscard]] std::int64_t particles() const override { return problem_->pattern.rows(); }

    void snapshot(Frame& frame) override {
        if (!full_) {
            full_ = std::dynamic_pointer_cast<FullSystem>(system_);
            full_ = full_ ? full_ : std::make_shared<FullSystem>(*problem_);
        }
        fill_frame(frame, *full_, {system_->lifted(motions_[last_].now.x), motions_[last_].now.a});
    }

private:
    [[nodiscard]] double half_range(int control) const {
        const Actuation& actuation = problem_->definition.actuations[control];
        return (actuation.max - actuation.min) / 2;
    }

    void begin() override {
        values_ = problem_->values;
        for (const Problem::Named& named : problem_->names) {
            values_.segment(named.first, named.size) = linear::vector_of(settings().held(named.name, 0));
        }
        by_values_ = 0 * values_;
        by_motion_ = integrator_.zero();
    }

    [[nodiscard]] double longest_stable_step(int /*world*/) const override {
        return std::numeric_limits<double>::infinity();
    }

    void keep_state(Archive& archive, int state) override {
        Motion& motion = motions_[state];
        for (const auto& [name, vector] : {std::pair{"coordinates", &motion.now.x},
                                           {"values", &motion.now.a},
                                           {"velocity", &motion.velocity},
                                           {"earlier_coordinates", &motion.earlier_x},
                                           {"earlier_velocity", &motion.earlier_velocity},
                                           {"inertia", &motion.inertia}}) {
            std::vector<double> values(vector->begin(), vector->end());
            archive(name, values);
            *vector = linear::vector_of(values);
        }
        require_whole(motion.now.x.size() == system_->size(), "coordinates");
    }

    void prepare(const Step& /*step*/, Slots slots) override { last_ = slots.to; }
    void inspect(const Step& /*step*/, Slots /*slots*/) override {} // A step that returns has converged.

    void advance(const Step& step, Slots slots) override {
        Vector values = values_;
        for (int k = 0; step.number > 0 && k < controls(); ++k) {
            values[problem_->actuated[k]] += half_range(k) * step.controls[k];
        }
        phases().time("solve",
                      [&] { motions_[slots.to] = integrator_.advance(step.number, motions_[slots.from], values); });
    }

    std::vector<double> step_back(const Step& step, Slots slots, std::span<const double> by_probes) override {
        const Setting direct = system_->by_probes(linear::vector_of(by_probes));
        by_motion_.now = {by_motion_.now.x + direct.x, direct.a};
        const Vector gain = integrator_.reverse(step.number, motions_[slots.to], by_motion_);
        by_values_ += gain;
        std::vector<double> by_controls(controls());
        for (int k = 0; step.number > 0 && k < controls(); ++k) {
            by_controls[k] = half_range(k) * gain[problem_->actuated[k]];
        }
        return by_controls;
    }

    std::shared_ptr<const Problem> problem_;
    std::shared_ptr<System> system_;
    std::shared_ptr<FullSystem> full_; ///< For stresses.
    Integrator integrator_;
    std::vector<Motion> motions_;
    int last_ = 0;
    Vector values_;
    Vector by_values_;
    Motion by_motion_;
};

} // namespace

std::shared_ptr<const Problem> make_problem(const Definition& definition) {
    auto problem = std::make_shared<Problem>(definition);
    if (std::optional<Time>& time = problem->definition.time; time && !time->step) {
        time->step = natural_step(*problem);
    }
    return problem;
}

std::unique_ptr<Model> make_model(const std::shared_ptr<const Problem>& problem, const Vector& values,
                                  std::shared_ptr<System> system) {
    require_held(*problem);
    return std::make_unique<OneWorld<>>(
        std::make_unique<World>(problem, values, system ? std::move(system) : std::make_shared<FullSystem>(*problem)));
}

std::unique_ptr<Batch> make_batch(const std::shared_ptr<const Problem>& problem, int worlds) {
    require_held(*problem);
    const auto system = std::make_shared<FullSystem>(*problem);
    return in_turn(worlds, [&] { return std::make_unique<World>(problem, problem->values, system); });
}

void fill_frame(Frame& frame, const FullSystem& system, const Setting& at) {
    const VolumeMesh& mesh = system.problem().mesh;
    const Vector displacement = system.displacement(at);
    const Matrix stresses = system.stresses(at);
    std::vector<double> points;
    std::vector<double> displacements;
    std::vector<double> symmetric;
    std::vector<double> von_mises;
    for (Index node = 0; node < stresses.cols(); ++node) {
        for (int axis = 0; axis < 3; ++axis) {
            displacements.push_back(axis < mesh.dimensions ? displacement[node * mesh.dimensions + axis] : 0);
            points.push_back(mesh.nodes[node][axis] + displacements.back());
        }
        for (const int entry : {0, 4, 8, 1, 5, 2}) { // ParaView's order.
            symmetric.push_back(stresses(entry, node));
        }
        const Eigen::Matrix3d stress(&stresses(0, node));
        von_mises.push_back(std::sqrt(1.5) * (stress - stress.trace() / 3 * Eigen::Matrix3d::Identity()).norm());
    }
    frame.points = {"points", 3, std::move(points)};
    frame.fields = {{"displacement", 3, std::move(displacements)},
                    {"stress", 6, std::move(symmetric)},
                    {"von_mises", 1, std::move(von_mises)}};
    frame.cells = FrameCells{static_cast<FrameCells::Kind>(mesh.width()), mesh.connectivity};
}

} // namespace krene::elastic
