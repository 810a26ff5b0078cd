#include <krene/app/study/job.hpp>

#include <krene/app/models.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/app/study/files.hpp>
#include <krene/core/io/file.hpp>
#include <krene/core/io/restarts.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>

#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace krene::app::study {
namespace {

namespace fs = std::filesystem;

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) {
            return line.substr(std::min(line.find(':') + 2, line.size()));
        }
    }
    return "unknown";
}

Machine survey() {
    utsname system{};
    uname(&system);
    const Platform where = platform();
    return {.host = system.nodename,
            .system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
            .processor = processor_name(),
            .device = where.device,
            .threads = where.threads,
            .lanes = where.lanes,
            .memory_bytes = available_memory(),
            .ceilings = measure_ceilings()};
}

/// A queue, or a later --resume, may put a job on another kind of node than the one whose roofs were measured.
std::string unlikeness_here(const Study& study, const fs::path& folder) {
    const fs::path result = folder / job_file(study.jobs.front().name(), "json");
    const std::optional<Machine> measured = fs::exists(result) ? read_job(result).machine : std::nullopt;
    const bool is_alike =
        !measured || (measured->processor == processor_name() && measured->device == platform().device);
    return is_alike ? "" : fmt::format("ran on another kind of machine: {} {}", processor_name(), platform().device);
}

class Bench {
public:
    Bench(const Study& study, const fs::path& folder, const Case& setting, const Ranks& ranks)
        : study_(study), setting_(setting), ranks_(ranks), state_(folder / state_file(setting.size)) {
        const fs::path scene = folder / scene_file(setting.size);
        std::vector<std::string> overrides;
        if (!setting.precision.empty()) {
            overrides = {"precision=" + setting.precision, "neighbors=" + setting.neighbors};
        }
        simulation_ = prepare(Document(read_scene_file(scene), scene.string(), overrides), ranks);
    }

    [[nodiscard]] Answer develop() const {
        const std::unique_ptr<Model> model = simulation_.make_model();
        const Answer opening = warm_up(*model);
        take_steps(*model, study_.workload.develop - Workload::warm_up);
        io::save_restart(state_, Funnel(ranks_, 1), [&](Archive& archive) { model->keep(archive); });
        return opening;
    }

    /// Each repeat takes the same steps in a new model, so the spread includes where its memory happens to lie.
    [[nodiscard]] Trial time() const {
        const int steps = study_.workload.steps;
        const int repeats = study_.sweep.repeats;
        Trial trial;
        std::vector<PhaseTime> phases;
        const auto note_phases = [&](const Model& model, int sign) {
            for (const PhaseTime& phase : model.phase_times()) {
                phases.push_back({.name = phase.name, .seconds = sign * phase.seconds / steps / repeats});
            }
        };
        for (int repeat = 0; repeat < repeats; ++repeat) {
            const std::unique_ptr<Model> model = simulation_.make_model();
            io::load_restart(state_, ranks_, [&](Archive& archive) { model->keep(archive); });
            if (repeat == 0) {
                trial.answer = warm_up(*model);
            } else {
                take_steps(*model, Workload::warm_up);
            }
            note_phases(*model, -1);
            ranks_.wait();
            const Stopwatch watch;
            trial.particles = std::llround(take_steps(*model, steps) / steps);
            trial.step_seconds.push_back(ranks_.greatest(watch.seconds()) / steps);
            note_phases(*model, 1);
            if (repeat == 0 && setting_.ranks == 1 && setting_.threads == study_.sweep.threads.back()) {
                trial.costs = costs_of_a_step(*model);
            }
        }
        trial.phases = spread_over(ranks_, phases);
        return trial;
    }

private:
    Answer warm_up(Model& model) const {
        return step_to_answer(model, ranks_, Workload::warm_up, simulation_.backdrop.top_speed);
    }

    static std::map<std::string, Cost> costs_of_a_step(Model& model) {
        model.count_costs(true);
        take_steps(model, 1);
        std::map<std::string, Cost> costs;
        for (const PhaseTime& phase : model.phase_times()) {
            if (phase.cost.bytes > 0) {
                costs[phase.name] = phase.cost;
            }
        }
        return costs;
    }

    const Study& study_;
    Case setting_;
    Ranks ranks_;
    fs::path state_;
    Simulation simulation_;
};

} // namespace

void do_job(const Study& study, Job job, const fs::path& folder, const Ranks& ranks) {
    if (ranks.size() != job.setting.ranks) {
        throw InputError(fmt::format("the launcher started {} ranks and not {}. Does --launcher have {{ranks}} in it?",
                                     ranks.size(), job.setting.ranks));
    }
    job.failure.clear();
    if (job.kind == Job::Kind::machine) {
        job.machine = survey();
    } else if (const Bench bench(study, folder, job.setting, ranks); job.kind == Job::Kind::state) {
        job.opening = bench.develop();
    } else {
        job.trial = bench.time();
        const std::string unlikeness = unlikeness_here(study, folder);
        const std::vector<std::string> findings = crowding(platform().seats);
        job.trial->warning = unlikeness.empty() && !findings.empty() ? findings.front() : unlikeness;
    }
    if (ranks.is_first()) {
        io::replace(folder / job_file(job.name(), "json"), to_text(job));
    }
}

} // namespace krene::app::study
