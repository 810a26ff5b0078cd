#include <krene/reduced/reduction.hpp>

#include <krene/core/error.hpp>
#include <krene/physics/particles/checker.hpp>
#include <krene/reduced/bases.hpp>
#include <krene/reduced/cubature.hpp>

#include <chrono>
#include <cstring>

namespace krene::reduced {

namespace {

constexpr double failed = std::numeric_limits<double>::quiet_NaN();

template <class Work>
auto timed(double& seconds, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

/// Empty if the solve fails.
std::vector<Motion> attempt(ReducedSystem& system, const Vector& values) {
    try {
        return poses(system, values);
    } catch (const RunError&) {
        return {};
    }
}

double reach_of(const FullSystem& full, const std::vector<Motion>& run) {
    double reach = full.problem().length_of(1e-14);
    for (const Motion& pose : run) {
        reach = std::max(reach, full.length(pose.now.x));
    }
    return reach;
}

double error_of(const FullSystem& full, const std::vector<Motion>& truth, const ReducedSystem& system,
                const std::vector<Motion>& run) {
    double error = run.empty() ? failed : 0;
    for (std::size_t k = 0; k < run.size(); ++k) {
        error = std::max(error, full.length(system.lifted(run[k].now.x) - truth[k].now.x));
    }
    return error / reach_of(full, truth);
}

/// In the full space. A run that failed is shown at rest.
Setting last_pose(const ReducedSystem& system, const std::vector<Motion>& run) {
    return run.empty() ? Setting{Vector::Zero(system.problem().unknowns()), system.problem().unloaded}
                       : Setting{system.lifted(run.back().now.x), run.back().now.a};
}

std::string snapshot_name(int number) {
    return "snapshot_" + std::to_string(number);
}

/// A column for each item.
Matrix table_of(const std::optional<Cubature>& cubature) {
    Matrix table(3, cubature ? cubature->items.size() : 0);
    for (Index k = 0; k < table.cols(); ++k) {
        table.col(k) << cubature->items[k].terms, cubature->items[k].number, cubature->items[k].factor;
    }
    return table;
}

std::optional<Cubature> cubature_in(const Matrix& table) {
    Cubature cubature;
    for (const auto& item : table.colwise()) {
        cubature.items.push_back({static_cast<int>(item[0]), static_cast<int>(item[1]), item[2]});
    }
    return table.cols() > 0 ? std::optional(cubature) : std::nullopt;
}

std::vector<int> sizes_up_to(Index most) {
    std::vector<int> sizes{1, 2, 3, 5, 7, 10, 14, 20, 30, 50, 70, 100, 140, 200};
    std::erase_if(sizes, [&](int size) { return size >= most; });
    sizes.push_back(static_cast<int>(most));
    return sizes;
}

} // namespace

void check(const Settings& settings, const Problem& problem) {
    Checker::check_range("reduce.modes", settings.modes, 1, 300);
    Checker::check_range("reduce.cubature_tolerance", settings.cubature_tolerance, 0, 0.5);
    Checker::check_range("reduce.tests", settings.tests, 0, 1000);
    Checker::check_range("reduce.snapshots", settings.snapshots, 1, 1000);
    Checker::check_positive("reduce.snapshot_share", settings.snapshot_share);
    if (settings.basis > Basis::modal_derivatives && settings.frames.size() == 0) {
        Checker::require(!Range(problem).spans.isZero(0) ||
                             (settings.basis == Basis::pod && problem.definition.body.velocity != Triple{}),
                         "reduce.basis", "needs a load or an [[actuation]], and the scene has neither");
        require_held(problem);
    }
}

bool needs_snapshots(const Settings& settings) {
    return settings.frames.size() == 0 &&
           (settings.basis == Basis::pod || std::ranges::count(settings.rivals, Basis::pod) > 0);
}

void take_snapshots(const Problem& problem, const Settings& settings, const Ranks& ranks, Milestones& milestones,
                    const std::function<void()>& between) {
    int done = 0;
    while (milestones.has(snapshot_name(done))) {
        ++done;
    }
    if (done == settings.snapshots) {
        return;
    }
    std::optional<Problem> repinned;
    if (!settings.snapshot_pins.empty()) {
        elastic::Definition definition = problem.definition;
        definition.pins = settings.snapshot_pins;
        try {
            require_held(repinned.emplace(definition));
        } catch (const InputError& error) {
            throw InputError("reduce.snapshot_pin", error.what());
        }
    }
    FullSystem system(repinned ? *repinned : problem);
    const Range range(system.problem());
    const Vector& own = system.problem().values;
    const Matrix shares = range.spread(settings.snapshots);
    for (; done < settings.snapshots; done += ranks.size()) {
        const int solvers = std::min(ranks.size(), settings.snapshots - done);
        Matrix columns;
        ranks.together([&] {
            between();
            if (ranks.rank() < solvers) {
                columns = snapshots(system,
                                    own + settings.snapshot_share * (range.at(shares.col(done + ranks.rank())) - own));
            }
        });
        if (ranks.is_first()) {
            milestones[snapshot_name(done)] = columns;
            for (int rank = 1; rank < solvers; ++rank) {
                const std::string bytes = ranks.receive(rank);
                std::memcpy(columns.data(), bytes.data(), bytes.size()); // Every solve gives as many poses.
                milestones[snapshot_name(done + rank)] = columns;
            }
        } else if (ranks.rank() < solvers) {
            ranks.send(0, {reinterpret_cast<const char*>(columns.data()), columns.size() * sizeof(double)});
        }
    }
}

Reduction::Reduction(const Problem& problem, Settings settings, std::function<void()> between,
                     std::shared_ptr<Milestones> milestones)
    : problem_(problem), settings_(std::move(settings)), between_(std::move(between)),
      milestones_(std::move(milestones)), range_(problem), full_(problem) {
    check(settings_, problem);
    phases_.time("basis", [&] {
        model_ = Model(problem, milestones_->remember("basis", [&] {
            Vector frequencies;
            Matrix basis = basis_of(settings_.basis, settings_.modes, frequencies);
            (*milestones_)["frequencies"] = frequencies;
            return basis;
        }));
        model_.frequencies = (*milestones_)["frequencies"];
    });
}

Matrix Reduction::all_snapshots() {
    take_snapshots(problem_, settings_, {}, *milestones_, between_);
    Matrix columns;
    for (int k = 0; k < settings_.snapshots; ++k) {
        columns = linear::beside(columns, (*milestones_)[snapshot_name(k)]);
    }
    return columns;
}

/// A pose is kept as a column: its coordinates, its values, and the seconds that the solve took.
std::vector<Motion> Reduction::truth_at(const std::string& name, const Vector& values, double& seconds) {
    between_();
    const Matrix& columns = milestones_->remember(name, [&] {
        double taken = 0;
        const std::vector<Motion> run = timed(taken, [&] { return poses(full_, values); });
        Matrix result(full_.size() + values.size() + 1, std::ssize(run));
        for (Index k = 0; k < result.cols(); ++k) {
            result.col(k) << run[k].now.x, run[k].now.a, taken;
        }
        return result;
    });
    std::vector<Motion> run(columns.cols());
    for (Index k = 0; k < columns.cols(); ++k) {
        run[k].now = {columns.col(k).head(full_.size()), columns.col(k).segment(full_.size(), values.size())};
    }
    seconds += columns(columns.rows() - 1, 0);
    return run;
}

Matrix Reduction::basis_of(Basis kind, int size, Vector& frequencies) {
    Matrix basis;
    if (kind == Basis::pod) {
        basis = pod_basis(full_, settings_.frames.size() > 0 ? settings_.frames : all_snapshots(), size);
    } else if (kind > Basis::pod) {
        basis = actuation_basis(full_, size, kind == Basis::actuation ? 2 : 1);
    } else {
        FullSystem system(problem_, problem_.solver_for_modes);
        const elastic::Modes modes = vibration_modes(system, size);
        frequencies = modes.frequencies;
        basis = modal_basis(system, modes, size, kind == Basis::modal_derivatives);
    }
    if (basis.cols() == 0) {
        throw RunError("the basis is empty: nothing moves the body");
    }
    return basis;
}

void Reduction::hyper_reduce() {
    if (settings_.cubature_tolerance > 0) {
        phases_.time("cubature", [&] {
            model_.cubature = cubature_in(milestones_->remember("cubature", [&] {
                return table_of(fit_cubature(problem_, model_.basis, settings_.cubature_tolerance, between_));
            }));
        });
    }
}

double Reduction::error_at(ReducedSystem& system, const Vector& values, const std::vector<Motion>& truth,
                           Trials& trials, Setting& pose) {
    const std::vector<Motion> run = timed(trials.reduced_seconds, [&] { return attempt(system, values); });
    const double residual = timed(trials.check_seconds, [&] { return residual_of(full_, system, run); });
    const double error = error_of(full_, truth, system, run);
    if (error > 0 && residual > 0 && reach_of(full_, truth) > problem_.length_of(1e-13)) {
        model_.error_per_residual = std::max(model_.error_per_residual, error / residual);
    }
    pose = last_pose(system, run);
    return error;
}

void Reduction::test_unseen(ReducedSystem& system, Trials& trials) {
    trials.full_seconds = trials.reduced_seconds = trials.check_seconds = 0;
    const Matrix shares = range_.unseen(settings_.tests);
    for (Index k = 0; k < shares.cols(); ++k) {
        const Vector values = range_.at(shares.col(k));
        const std::vector<Motion> truth = truth_at("unseen_" + std::to_string(k), values, trials.full_seconds);
        Setting pose;
        trials.unseen_errors.push_back(error_at(system, values, truth, trials, pose));
    }
    for (double* seconds : {&trials.full_seconds, &trials.reduced_seconds, &trials.check_seconds}) {
        *seconds /= settings_.tests;
    }
}

void Reduction::test_others(const std::vector<std::vector<Motion>>& truths, Trials& trials) {
    const auto& hardest = *std::ranges::max_element(truths, {}, [&](const auto& run) { return reach_of(full_, run); });
    trials.sizes = sizes_up_to(model_.basis.cols());
    const auto test_basis = [&](Basis kind, const Matrix& basis, bool is_own) {
        const std::string name(basis_names[static_cast<std::size_t>(kind)]);
        if (!is_own || model_.cubature) {
            ReducedSystem system(problem_, basis);
            Trials::Curve& curve = trials.by_actuation.emplace_back(Trials::Curve{name});
            for (const std::vector<Motion>& truth : truths) {
                between_();
                curve.errors.push_back(error_of(full_, truth, system, attempt(system, truth.back().now.a)));
            }
        }
        Trials::Curve& curve = trials.by_size.emplace_back(Trials::Curve{name});
        for (const int size : trials.sizes) {
            between_();
            ReducedSystem system(problem_, basis.leftCols(std::min<Index>(size, basis.cols())));
            const std::vector<Motion> run =
                size <= basis.cols() ? attempt(system, hardest.back().now.a) : std::vector<Motion>();
            curve.errors.push_back(error_of(full_, hardest, system, run));
            if (is_own) {
                trials.poses_by_size.push_back(last_pose(system, run));
            }
        }
    };
    test_basis(settings_.basis, model_.basis, true);
    for (const Basis rival : settings_.rivals) {
        Vector frequencies;
        test_basis(rival, basis_of(rival, static_cast<int>(model_.basis.cols()), frequencies), false);
    }
}

Trials Reduction::test() {
    Trials trials;
    phases_.time("tests", [&] {
        ReducedSystem system(problem_, model_.basis, model_.cubature);
        trials.by_actuation.push_back(
            {model_.cubature ? "hyper_reduced" : std::string(basis_names[static_cast<std::size_t>(settings_.basis)])});
        std::vector<std::vector<Motion>> truths;
        for (int k = 0; k <= settings_.tests; ++k) {
            const double share = trials.shares.emplace_back(static_cast<double>(k) / settings_.tests);
            const Vector values = range_.at(Vector::Constant(range_.spans.cols(), share));
            truths.push_back(truth_at("share_" + std::to_string(k), values, trials.full_seconds));
            trials.full_poses.push_back(truths.back().back().now);
            trials.by_actuation[0].errors.push_back(
                error_at(system, values, truths.back(), trials, trials.reduced_poses.emplace_back()));
        }
        test_unseen(system, trials);
        test_others(truths, trials);
    });
    return trials;
}

} // namespace krene::reduced
