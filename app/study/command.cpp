#include <krene/app/commands.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/process.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/app/study/analysis.hpp>
#include <krene/app/study/files.hpp>
#include <krene/app/study/job.hpp>
#include <krene/app/study/launch.hpp>
#include <krene/app/study/plan.hpp>
#include <krene/app/study/report.hpp>
#include <krene/app/units.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <set>

namespace krene::app {
namespace study {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> study_files() {
    std::vector<std::string> files = report_files();
    files.insert(files.end(), {summary_name, submit_name, "scene-[0-9]*.toml", "states/[0-9]*.h5", "jobs/[a-z]*"});
    return files;
}

/// Krene's own message, or else the first words of the launcher's.
std::string failure_in(const fs::path& log) {
    std::ifstream lines(log);
    std::string first;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("krene: ") && !line.starts_with("krene: warning")) {
            return line.substr(line.find(' ') + 1);
        }
        first = first.empty() && line.find_first_not_of("- ") != std::string::npos ? line : first;
    }
    return first.empty() ? "it left no result" : first;
}

/// A job with a log and no result has failed.
void collect(Job& job, const fs::path& folder) {
    if (const fs::path result = folder / job_file(job.name(), "json"); fs::exists(result)) {
        job = read_job(result);
    } else if (const fs::path log = folder / job_file(job.name(), "log"); fs::exists(log)) {
        job.failure = failure_in(log);
    }
}

/// The jobs without a result, and any state that they need and that is gone. Their failures are forgotten.
std::vector<Job*> jobs_to_do(Study& study, io::OutputFolder& folder) {
    std::set<std::int64_t> needed;
    for (Job& job : study.jobs) {
        collect(job, folder.path());
        job.failure.clear();
        if (job.kind != Job::Kind::machine && !job.is_done() &&
            !fs::exists(folder.claim(state_file(job.setting.size)))) {
            needed.insert(job.setting.size);
        }
    }
    std::vector<Job*> jobs;
    for (Job& job : study.jobs) {
        if (job.kind == Job::Kind::state && needed.contains(job.setting.size)) {
            job.opening.reset();
        }
        if (!job.is_done()) {
            jobs.push_back(&job);
        }
    }
    return jobs;
}

std::string outcome_of(const Job& job) {
    if (job.machine) {
        const Ceilings& roofs = job.machine->ceilings;
        return fmt::format("{}, {} single, {} double", with_prefix(roofs.bytes_per_second, "B/s"),
                           with_prefix(roofs.single_operations_per_second, "flop/s"),
                           with_prefix(roofs.double_operations_per_second, "flop/s"));
    }
    if (job.trial) {
        const auto [median, least, most] = rate_of(*job.trial);
        return fmt::format("{}, spread {:.0f}%{}{}", with_prefix(median, " particle-steps/s"),
                           100 * (most - least) / median, job.trial->warning.empty() ? "" : "; ", job.trial->warning);
    }
    return job.opening ? "developed" : "failed: " + job.failure;
}

void run_jobs(Study& study, const std::vector<Job*>& jobs, const StudyOptions& options, io::OutputFolder& folder) {
    const std::atomic<bool>& stop = catch_signals();
    for (std::size_t k = 0; k < jobs.size(); ++k) {
        Job& job = *jobs[k];
        if (job.kind == Job::Kind::trial && study.opening(job.setting.size) == nullptr) {
            continue;
        }
        std::cout << fmt::format("{:3}/{} {:<36} ", k + 1, jobs.size(), job.name()) << std::flush;
        run_job(job, options, folder, stop);
        collect(job, folder.path());
        std::cout << (stop && !job.is_done() ? "stopped" : outcome_of(job)) << '\n';
        if (stop && (!job.is_done() || k + 1 < jobs.size())) {
            job.failure.clear();
            throw Interrupted(fmt::format("interrupted at job {} of {}", k + 1, jobs.size()));
        }
        if (job.kind == Job::Kind::machine && !job.is_done()) {
            return; // The launcher is likely at fault, and so would fail them all.
        }
    }
}

/// Writes all the results, and throws unless they are whole and agree.
void conclude(const std::vector<Study>& studies, Report report, const Stopwatch& watch, io::OutputFolder& folder) {
    write_report(studies, folder);
    const std::vector<std::string> faults = faults_of(studies);
    if (!report.failure && !faults.empty()) {
        report.failure = faults.front() +
                         (faults.size() > 1 ? fmt::format("; the report has {} more faults", faults.size() - 1) : "");
    }
    double distance = 0;
    for (const Agreement& agreement : agreements_of(studies)) {
        distance = std::max(distance, agreement.distance);
    }
    report.wall_seconds = watch.seconds();
    folder.write(
        summary_name,
        summary_text(report, {{"machines", studies.size()}, {"faults", faults}, {"greatest_distance", distance}}));
    std::cout << fmt::format("The answers differ by at most {:.2g}. See {}\n", distance,
                             (folder.path() / report_name).string());
    throw_unless_complete(report, folder.path());
    for (const Job& job : studies.front().jobs) {
        fs::remove(folder.path() / state_file(job.setting.size)); // They are large, and of no more use.
    }
}

/// Whether the folder holds a study to go on with. Throws InputError if that is another, or may not be replaced.
bool resumes(const Options& options, const Study& study) {
    if (std::error_code ignored;
        options.out.empty() || options.overwrite || !fs::exists(options.out / study_name, ignored)) {
        return false;
    }
    if (!options.resume) {
        refuse_to_replace(options.out);
    }
    const std::vector<Study> earlier = read_studies(options.out);
    if (const std::string changes = earlier.front().workload.changes_in(study.workload); !changes.empty()) {
        throw InputError("cannot resume, because the workload has changed: " + changes);
    }
    if (earlier.size() > 1 || earlier.front().build != study.build) {
        throw InputError("cannot resume, because another build made this study. Make a new one, and --merge them");
    }
    return true;
}

void make_study(const Options& options) {
    const Stopwatch watch;
    Plan plan = plan_study(options);
    Study& study = plan.study;
    const bool goes_on = resumes(options, study);
    io::OutputFolder folder(chosen_folder(options), with_common_files(study_files(), plan.simulation),
                            options.overwrite || goes_on);
    announce_work(folder);
    Report report;
    begin_results(plan.simulation, folder, goes_on,
                  summary_text(as_unfinished(report), nlohmann::ordered_json::object()));
    const std::vector<Job*> jobs = jobs_to_do(study, folder);
    write_report({study}, folder);
    for (const auto& [size, scene] : plan.scenes) {
        folder.write(scene_file(size), scene);
    }
    if (options.study.slurm && !jobs.empty()) {
        write_slurm_jobs(jobs, options.study, folder);
        std::cout << fmt::format("Submit its {} jobs with sh {}, and any options for sbatch\n", jobs.size() + 1,
                                 (folder.path() / submit_name).string());
        return;
    }
    attempt(report, [&] { run_jobs(study, jobs, options.study, folder); });
    conclude({study}, report, watch, folder);
}

void do_named_job(const Options& options) {
    const Stopwatch watch;
    Study study = read_studies(options.out).front();
    if (options.study.job == report_job) {
        io::OutputFolder folder(options.out, study_files(), true);
        for (Job& job : study.jobs) {
            collect(job, folder.path());
        }
        conclude({study}, {}, watch, folder);
        return;
    }
    const auto job = std::ranges::find(study.jobs, options.study.job, &Job::name);
    if (job == study.jobs.end()) {
        throw InputError(fmt::format("{} has no job '{}'", options.out.string(), options.study.job));
    }
    do_job(study, *job, options.out, options.ranks);
}

void merge_studies(const Options& options) {
    const Stopwatch watch;
    std::vector<Study> studies;
    std::set<std::string> labels;
    for (const fs::path& path : options.study.merge) {
        if (std::error_code ignored; fs::equivalent(
                options.out, fs::is_directory(path, ignored) ? path : fs::absolute(path).parent_path(), ignored)) {
            throw InputError(path.string() +
                             " would be replaced by its own comparison. Choose another folder with --out");
        }
        for (Study study : read_studies(path)) {
            const Workload& first = studies.empty() ? study.workload : studies.front().workload;
            if (const std::string changes = first.changes_in(study.workload); !changes.empty()) {
                throw InputError(fmt::format("{} timed another workload than {}: {}", path.string(),
                                             options.study.merge.front().string(), changes));
            }
            const std::string label = study.name = study.label();
            for (int number = 2; !labels.insert(study.name).second; ++number) {
                study.name = fmt::format("{} ({})", label, number);
            }
            studies.push_back(study);
        }
        if (!common_size(studies)) {
            throw InputError(path.string() + " has no size in common with the studies before it");
        }
    }
    io::OutputFolder folder(chosen_folder(options), study_files(), options.overwrite);
    folder.clear();
    for (const Portability& p : portabilities_of(studies)) {
        if (p.subject == "step") {
            std::cout << fmt::format("Portability of {} against {}: {:.1f}%\n", p.variant, p.against,
                                     100 * portability(p.efficiencies));
        }
    }
    conclude(studies, {}, watch, folder);
}

} // namespace
} // namespace study

void study_command(const Options& options) {
    if (!options.study.job.empty()) {
        study::do_named_job(options);
    } else if (options.ranks.are_several()) {
        throw InputError("krene study launches its own ranks. Start it alone, with --ranks and --launcher");
    } else if (!options.study.merge.empty()) {
        study::merge_studies(options);
    } else if (options.scene.empty()) {
        throw InputError("SCENE or --merge is required; see krene study --help");
    } else {
        study::make_study(options);
    }
}

} // namespace krene::app
