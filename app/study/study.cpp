#include <krene/app/study/study.hpp>

#include <krene/app/commit.hpp>
#include <krene/app/identity.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::app::study {

std::string Workload::changes_in(const Workload& other) const {
    if (develop != other.develop || steps != other.steps) {
        return fmt::format("it was --develop {} --steps {}, and is now --develop {} --steps {}", develop, steps,
                           other.develop, other.steps);
    }
    return Identity{.work = "study", .scene = scene, .inputs = inputs}.changes_in(
        {.work = "study", .scene = other.scene, .inputs = other.inputs});
}

std::vector<Case> Sweep::variants(std::int64_t size) const {
    std::vector<Case> all;
    for (const std::string& precision : precisions) {
        for (const std::string& structure : neighbors) {
            all.push_back({size, precision, structure, 1, threads.back()});
        }
    }
    return all;
}

std::vector<Scaling> Sweep::scalings() const {
    std::vector<Scaling> all;
    for (const bool is_over_ranks : {false, true}) {
        const std::vector<int>& counts = is_over_ranks ? ranks : threads;
        for (const bool is_weak : {false, true}) {
            Scaling scaling{is_weak, is_over_ranks, {}};
            for (const int count : counts) {
                scaling.cases.push_back({is_weak ? sizes.back() * count / counts.back() : sizes.back(),
                                         precisions.front(), neighbors.front(), is_over_ranks ? count : 1,
                                         is_over_ranks ? rank_threads : count});
            }
            if (counts.size() > 1) {
                all.push_back(scaling);
            }
        }
    }
    return all;
}

std::vector<Case> Sweep::cases() const {
    std::vector<Case> all;
    const auto add = [&](const std::vector<Case>& more) {
        for (const Case& setting : more) {
            if (std::ranges::find(all, setting) == all.end()) {
                all.push_back(setting);
            }
        }
    };
    for (const std::int64_t size : sizes) {
        add(variants(size));
    }
    for (const Scaling& scaling : scalings()) {
        add(scaling.cases);
    }
    return all;
}

Build Build::own() {
    const Platform where = platform();
    return {KRENE_VERSION, app::commit(), where.back_end, where.kokkos_version, where.compiler};
}

std::string Job::name() const {
    const auto& [size, precision, neighbors, ranks, threads] = setting;
    return kind == Kind::machine ? fmt::format("machine-{}", threads)
           : kind == Kind::state ? fmt::format("state-{}", size)
                                 : fmt::format("trial-{}-{}-{}-{}x{}", size, precision, neighbors, ranks, threads);
}

std::string Study::label() const {
    return !name.empty() ? name : machine() != nullptr ? machine()->host + " " + build.backend : build.backend;
}

const Machine* Study::machine() const {
    const auto job = std::ranges::find_if(jobs, [](const Job& each) { return each.machine.has_value(); });
    return job != jobs.end() ? &job->machine.value() : nullptr;
}

const Answer* Study::opening(std::int64_t size) const {
    const auto job =
        std::ranges::find_if(jobs, [&](const Job& each) { return each.opening && each.setting.size == size; });
    return job != jobs.end() ? &job->opening.value() : nullptr;
}

const Trial* Study::trial(const Case& setting) const {
    const auto job = std::ranges::find_if(jobs, [&](const Job& each) { return each.trial && each.setting == setting; });
    return job != jobs.end() ? &job->trial.value() : nullptr;
}

} // namespace krene::app::study
