#include <krene/app/study/plan.hpp>

#include <krene/app/console.hpp>
#include <krene/app/identity.hpp>
#include <krene/app/models.hpp>
#include <krene/app/scene/tree.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace krene::app::study {
namespace {

/// A scene gets more particles by getting finer in the same domain, so each keeps about as many neighbours.
struct Refinement {
    const char* key;
    int lengths;     ///< It is multiplied by the ratio of the spacings so often,
    int volumes;     ///< and by that of the particles' volumes.
    bool is_primary; ///< Any other changes only if the scene gives it, and otherwise follows from these.
};

constexpr Refinement refinements[] = {
    {"sph.spacing", 1, 0, true},
    {"sph.mass", 0, 1, false},
    {"viscoelastic.spacing", 1, 0, true},
    {"viscoelastic.mass", 0, 1, false},
    {"viscoelastic.radius", 1, 0, false},
    {"viscoelastic.stick_distance", 1, 0, false},
    {"viscoelastic.stiffness", -1, 0, false},
    {"viscoelastic.near_stiffness", -1, 0, false},
    {"viscoelastic.linear_viscosity", -1, 0, false},
    {"viscoelastic.quadratic_viscosity", -1, 0, false},
    {"viscoelastic.spring_stiffness", -2, 0, false},
    {"flock.count", 0, -1, true},
    {"flock.radius", 1, 0, true},
    {"flock.speed", 1, 0, true},
    {"flock.separation_radius", 1, 0, false},
    {"flock.sight", 1, 0, false},
    {"flock.min_speed", 1, 0, false},
    {"flock.max_speed", 1, 0, false},
    {"flock.predator_speed", 1, 0, false},
    {"particle_limit", 0, -1, false},
};

/// The overrides that give a scene `growth` times its particles. Boids fly slower as they shrink, so only a fluid's
/// step gets shorter.
std::vector<std::string> refine(const toml::table& given, const toml::table& filled, double growth) {
    const double ratio = std::pow(growth, -1 / filled["dimensions"].value_or(3.0));
    std::vector<std::string> overrides;
    const auto apply = [&](const Refinement& rule) {
        if (const auto node = (rule.is_primary ? filled : given).at_path(rule.key)) {
            const double value = node.value_or(0.0) * std::pow(ratio, rule.lengths) * std::pow(growth, -rule.volumes);
            // Few digits, so that every machine's pow gives the same scene.
            overrides.push_back(rule.volumes < 0 ? fmt::format("{}={}", rule.key, std::llround(value))
                                                 : fmt::format("{}={:.5e}", rule.key, value));
        }
    };
    std::ranges::for_each(refinements, apply);
    apply({"time.step", filled.contains("flock") ? 0 : 1, 0, false});
    return overrides;
}

Simulation prepare_with(Options options, const std::vector<std::string>& overrides, int ranks) {
    options.overrides.insert(options.overrides.end(), overrides.begin(), overrides.end());
    return prepare(open_scene(options), Ranks::imagined(ranks));
}

template <class To, class From>
std::vector<To> ascending(const std::vector<From>& values) {
    const std::set<To> distinct(values.begin(), values.end());
    return {distinct.begin(), distinct.end()};
}

/// Those that were asked for, or else the scene's own and then the other, if the scene accepts it.
std::vector<std::string> choices(const Options& options, const toml::table& filled, const std::string& key,
                                 const std::vector<std::string>& asked, const std::array<std::string, 2>& both) {
    const std::string own = filled[key].value_or(both[0]);
    std::vector<std::string> accepted;
    for (const std::string& choice : asked.empty() ? std::vector{own, own == both[0] ? both[1] : both[0]} : asked) {
        try {
            if (choice != own) { // Preparing a scene samples its meshes.
                prepare_with(options, {fmt::format("{}={}", key, choice)}, std::ranges::max(options.study.ranks));
            }
            if (std::ranges::find(accepted, choice) == accepted.end()) {
                accepted.push_back(choice);
            }
        } catch (const InputError&) {
            if (!asked.empty()) {
                throw;
            }
        }
    }
    return accepted;
}

Sweep sweep_of(const Options& options, const toml::table& filled) {
    const StudyOptions& asked = options.study;
    if (std::ranges::any_of(asked.sizes, [](double size) { return std::isnan(size); })) {
        throw InputError("--sizes: expected numbers");
    }
    const Platform where = platform();
    std::vector<int> threads = asked.threads;
    for (int count = 1; asked.threads.empty() && where.device.empty() && count < where.threads; count *= 2) {
        threads.push_back(count);
    }
    if (asked.threads.empty()) {
        threads.push_back(where.threads);
    }
    std::vector<int> ranks = asked.ranks;
    if (ranks.size() == 1) {
        ranks.push_back(1); // Scaling needs something to start from.
    }
    return {.sizes = ascending<std::int64_t>(asked.sizes),
            .precisions = choices(options, filled, "precision", asked.precisions, {"single", "double"}),
            .neighbors = choices(options, filled, "neighbors", asked.neighbors, {"hash", "tree"}),
            .threads = ascending<int>(threads),
            .ranks = ascending<int>(ranks),
            .rank_threads = asked.rank_threads,
            .repeats = asked.repeats};
}

/// A state is developed by the most ranks that will time it, since fewer may not hold it.
std::vector<Job> jobs_of(const Sweep& sweep) {
    const std::vector<Case> cases = sweep.cases();
    std::map<std::int64_t, int> ranks_by_size;
    for (const Case& setting : cases) {
        ranks_by_size[setting.size] = std::max(ranks_by_size[setting.size], setting.ranks);
    }
    std::vector<Job> jobs{{.kind = Job::Kind::machine, .setting = {0, "", "", 1, sweep.threads.back()}}};
    for (const auto& [size, ranks] : ranks_by_size) {
        const int threads = ranks > 1 ? sweep.rank_threads : sweep.threads.back();
        jobs.push_back({.kind = Job::Kind::state, .setting = {size, "", "", ranks, threads}});
        for (const Case& setting : cases) {
            if (setting.size == size) {
                jobs.push_back({.kind = Job::Kind::trial, .setting = setting});
            }
        }
    }
    return jobs;
}

} // namespace

Plan plan_study(Options options) {
    options.overrides.emplace_back("output={}"); // No frame is written, and an answer needs every velocity.
    const Document given = open_scene(options);
    const auto model = given.tree().root["model"];
    if (model == "elastic" || model == "linkage") {
        throw given.locate({"model", "a study times particles: \"sph\", \"viscoelastic\" or \"flock\""});
    }
    Simulation simulation = introduce(given, options, Ranks::imagined(std::ranges::max(options.study.ranks)));
    const auto particles = static_cast<double>(simulation.counts.at(0).value);
    if (particles == 0) {
        throw given.locate(
            {"fluid", "a study scales the particles that a scene starts with, and this has none. Add some [[fluid]]"});
    }
    const Document filled(simulation.scene, "the scene");
    const Sweep sweep = sweep_of(options, filled.tree().root);
    const std::vector<Job> jobs = jobs_of(sweep);

    std::map<std::int64_t, std::string> scenes;
    for (const Job& job : jobs) {
        const std::int64_t size = job.setting.size;
        try {
            if (job.kind == Job::Kind::state) {
                const double growth = static_cast<double>(size) / particles;
                scenes[size] =
                    prepare_with(options, refine(given.tree().root, filled.tree().root, growth), job.setting.ranks)
                        .scene;
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("with {} particles: {}. Choose other --sizes", size, error.what()));
        }
    }

    const Identity identity = Identity::of("study", simulation);
    const Workload workload{.title = options.scene.stem().string(),
                            .scene = identity.scene,
                            .inputs = identity.inputs,
                            .develop = options.study.develop,
                            .steps = options.study.steps};
    return {{options.study.name, workload, sweep, Build::own(), jobs}, std::move(simulation), scenes};
}

} // namespace krene::app::study
