#pragma once

#include <krene/app/input_files.hpp>
#include <krene/app/schedule.hpp>
#include <krene/app/training/plan.hpp>
#include <krene/app/view/backdrop.hpp>
#include <krene/core/batch.hpp>
#include <krene/core/distributed/ranks.hpp>
#include <krene/core/model.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace krene::search {
struct Creature;
}

namespace krene::app {

struct ReduceJob;

/// An accepted scene, of whichever model: what commands need to describe it and to run it.
struct Simulation {
    struct Count {
        std::string name; ///< A key of summary.json, such as "fluid_particles".
        std::int64_t value = 0;
    };

    struct Quantity {
        std::string name;
        double value = 0;
        std::string unit;
    };

    /// What `krene check --gradient` differentiates: one world, in double precision.
    struct GradientProblem {
        std::string title;
        std::unique_ptr<Batch> batch;
        Objective objective;
        Candidate start;
    };

    std::string title;
    std::string scene; ///< As TOML, with every default filled in.
    InputFiles inputs;
    Schedule schedule;
    std::vector<std::string> series{"particles"}; ///< A run writes NAME.pvd for each, from `Model::snapshot_series`.
    std::vector<std::string> outcomes{};          ///< Probe columns whose last values a run reports.
    std::vector<Count> counts;
    std::vector<Quantity> derived;
    double time_step = 0; ///< As expected, if it adapts. Zero for an equilibrium.
    std::int64_t memory_bytes = 0;
    std::int64_t frame_file_bytes = 0;
    std::int64_t restart_bytes = 0;
    std::int64_t probe_columns = 0;
    Ranks ranks{}; ///< Those that share its model: all that were offered, or else this one alone.
    std::optional<Triple> target;
    Backdrop backdrop{};
    TrainingPlan training;
    std::shared_ptr<const search::Creature> creature{}; ///< If the model has behaviours to evolve.
    std::string genome_origin{};                        ///< The file of the one that a run replays.
    std::shared_ptr<const ReduceJob> reduce{};          ///< If the model can be reduced.
    std::function<std::unique_ptr<Model>()> make_model; ///< With the controller, and the parameters of its file.
    std::function<std::unique_ptr<Batch>(int worlds)> make_batch;
    std::function<GradientProblem()> make_gradient_problem;
};

/// A model that has more to report than its probes.
class WithFindings {
public:
    virtual ~WithFindings() = default;
    [[nodiscard]] virtual std::vector<Simulation::Quantity> findings() const = 0;
};

} // namespace krene::app
