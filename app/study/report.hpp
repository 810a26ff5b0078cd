#pragma once

#include <krene/app/study/study.hpp>
#include <krene/core/io/output_folder.hpp>

namespace krene::app::study {

inline constexpr const char* report_name = "report.html";

/// As OutputFolder wants them.
std::vector<std::string> report_files();

/// Writes the JSON, the CSV files and the HTML, of whatever jobs are done.
void write_report(const std::vector<Study>& studies, io::OutputFolder& folder);

/// In words: the jobs that have failed or not run, and the answers that disagree.
std::vector<std::string> faults_of(std::span<const Study> studies);

} // namespace krene::app::study
