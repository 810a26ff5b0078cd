#pragma once

// Every job is a shell script, which runs here and now or under Slurm.

#include <krene/app/commands.hpp>
#include <krene/app/study/study.hpp>
#include <krene/core/io/output_folder.hpp>

#include <atomic>

namespace krene::app::study {

/// The job that ends a study under Slurm.
inline constexpr const char* report_job = "report";
inline constexpr const char* submit_name = "submit.sh";

/// Runs a job to its end or until `stop` is set, with its output in its log.
void run_job(const Job& job, const StudyOptions& options, io::OutputFolder& folder, const std::atomic<bool>& stop);

/// Writes their scripts, and one that submits them in order and then the report.
void write_slurm_jobs(const std::vector<Job*>& jobs, const StudyOptions& options, io::OutputFolder& folder);

} // namespace krene::app::study
