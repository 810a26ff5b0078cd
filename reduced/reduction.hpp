#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/phases.hpp>
#include <krene/reduced/milestones.hpp>
#include <krene/reduced/model.hpp>

namespace krene::reduced {

enum class Basis : std::uint8_t { modal, modal_derivatives, pod, actuation, first_order };

inline const std::vector<std::string_view> basis_names{"modal", "modal_derivatives", "pod", "actuation", "first_order"};

struct Settings {
    Basis basis = Basis::modal;
    int modes = 10;
    double cubature_tolerance = 0.002; ///< Zero for no hyper-reduction.
    int tests = 8;
    std::vector<Basis> rivals{}; ///< Judged beside it, at its size.

    int snapshots = 20;
    double snapshot_share = 1;                 ///< Of the way from the problem's own values to the ends of the range.
    std::vector<elastic::Pin> snapshot_pins{}; ///< If there are any, they take the place of the problem's.
    Matrix frames{};                           ///< If there are any, these displacements are the snapshots.
};

/// Throws InputError with the key at fault.
void check(const Settings& settings, const Problem& problem);

/// Errors are the root mean square over the mass, as a share of the full solution's. In a run through time they are the
/// greatest of each. They are NaN where a reduced solve failed.
struct Trials {
    struct Curve {
        std::string name;
        std::vector<double> errors{};
    };

    std::vector<double> shares; ///< Of the range, which all actuations cross together.
    std::vector<Curve> by_actuation;
    std::vector<Setting> full_poses; ///< The last at each share.
    std::vector<Setting> reduced_poses;

    std::vector<int> sizes; ///< At the share that moves the body most, without hyper-reduction.
    std::vector<Curve> by_size;
    std::vector<Setting> poses_by_size;

    std::vector<double> unseen_errors;

    /// The mean over the unseen values.
    double full_seconds = 0;
    double reduced_seconds = 0;
    double check_seconds = 0;
};

/// Whether the basis or a rival is made from solves, which can be spread over ranks.
bool needs_snapshots(const Settings& settings);

/// Has the ranks solve in turn for the snapshots that the milestones lack. Only the first rank's milestones gain them.
void take_snapshots(const Problem& problem, const Settings& settings, const Ranks& ranks, Milestones& milestones,
                    const std::function<void()>& between);

/// Builds a reduced model, and tests it against full solves. Its steps throw RunError if a full solve fails.
class Reduction {
public:
    /// Builds the basis. `between` is called between solves, and may throw to stop the work.
    Reduction(
        const Problem& problem, Settings settings, std::function<void()> between = [] {},
        std::shared_ptr<Milestones> milestones = std::make_shared<Milestones>());

    void hyper_reduce();
    Trials test();

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const FullSystem& full() const { return full_; }
    [[nodiscard]] const std::vector<PhaseTime>& phase_times() const { return phases_.times(); }

private:
    Matrix basis_of(Basis kind, int size, Vector& frequencies);
    Matrix all_snapshots();

    /// A full solve, whose time is added to `seconds`.
    std::vector<Motion> truth_at(const std::string& name, const Vector& values, double& seconds);

    /// Of the model, from whose residual it also learns.
    double error_at(ReducedSystem& system, const Vector& values, const std::vector<Motion>& truth, Trials& trials,
                    Setting& pose);
    void test_unseen(ReducedSystem& system, Trials& trials);
    void test_others(const std::vector<std::vector<Motion>>& truths, Trials& trials);

    const Problem& problem_;
    Settings settings_;
    std::function<void()> between_;
    std::shared_ptr<Milestones> milestones_;
    Range range_;
    FullSystem full_;
    Model model_;
    Phases phases_;
};

} // namespace krene::reduced
