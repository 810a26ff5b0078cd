#include <krene/app/study/report.hpp>

#include <krene/app/study/analysis.hpp>
#include <krene/app/study/files.hpp>
#include <krene/app/study/plots.hpp>
#include <krene/app/study/tables.hpp>
#include <krene/core/io/svg.hpp>

#include <fmt/format.h>

namespace krene::app::study {
namespace {

using io::svg::escaped;

struct Section {
    const char* heading;
    const char* name; ///< Of its table.
    Table (*table)(std::span<const Study>);
    std::vector<io::Plot> (*plots)(std::span<const Study>) = nullptr;
};

constexpr Section sections[] = {{"Machines", "machines", machine_table},
                                {"Performance portability", "portability", portability_table},
                                {"Size", "trials", trial_table, size_plots},
                                {"Scaling", "scaling", scaling_table, scaling_plots},
                                {"Roofline", "passes", pass_table, roofline_plots},
                                {"Time by phase", "phases", phase_table},
                                {"Answers", "answers", answer_table}};

constexpr const char* style = R"(
body { font: 15px/1.4 sans-serif; margin: 2em auto; max-width: 96em; padding: 0 1em; color: #222; background: white }
svg { width: min(100%, 47em); height: auto }
details { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 0.2em 0.6em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }
.text { text-align: left }
.fault { color: #b00 }
)";

std::string opening_of(std::span<const Study> studies) {
    const Workload& workload = studies.front().workload;
    std::string html = fmt::format(
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'/>\n<title>Krene study: {0}</title>\n"
        "<style>{1}</style>\n</head>\n<body>\n<h1>Krene study: {0}</h1>\n"
        "<p>Each size is developed once, for {2} steps. Each repeat loads that state, takes {3} steps to warm up, and "
        "times {4}. Bars reach from the slowest repeat to the fastest.</p>\n",
        escaped(workload.title), style, workload.develop, Workload::warm_up, workload.steps);
    const std::vector<std::string> faults = faults_of(studies);
    for (const std::string& fault : faults) {
        html += "<p class='fault'>" + escaped(fault) + "</p>\n";
    }
    return html + (faults.empty() ? "<p>Every job is done, and all their answers agree.</p>\n" : "");
}

std::string html_of(const Section& section, const Table& table, std::span<const Study> studies) {
    std::string html = fmt::format("<h2>{}</h2>\n<p>{}</p>\n", section.heading, escaped(table.explanation));
    for (const io::Plot& plot : section.plots != nullptr ? section.plots(studies) : std::vector<io::Plot>()) {
        html += io::to_svg(plot);
    }
    return html + fmt::format("<details{}><summary>{}.csv</summary>\n{}</details>\n",
                              table.rows.size() <= 32 ? " open='open'" : "", section.name, table.to_html());
}

} // namespace

std::vector<std::string> report_files() {
    std::vector<std::string> files{study_name, report_name};
    for (const Section& section : sections) {
        files.push_back(section.name + std::string(".csv"));
    }
    return files;
}

void write_report(const std::vector<Study>& studies, io::OutputFolder& folder) {
    auto tables = nlohmann::ordered_json::object();
    std::string html = opening_of(studies);
    for (const Section& section : sections) {
        const Table table = section.table(studies);
        tables[section.name] = table.to_json();
        folder.write(section.name + std::string(".csv"), table.to_csv());
        html += table.rows.empty() ? "" : html_of(section, table, studies);
    }
    folder.write(study_name, to_text(studies, tables));
    folder.write(report_name, html + "</body>\n</html>\n");
}

std::vector<std::string> faults_of(std::span<const Study> studies) {
    std::vector<std::string> faults;
    for (const Agreement& a : agreements_of(studies)) {
        if (!a.holds()) {
            faults.push_back(fmt::format("{}: the answer of {} differs from that of {} by {:.2g}, and may by {}",
                                         a.machine, a.job, a.reference, a.distance, Answer::tolerance));
        }
    }
    for (const Study& study : studies) {
        int waiting = 0;
        for (const Job& job : study.jobs) {
            if (!job.failure.empty()) {
                faults.push_back(fmt::format("{}: {} failed: {}", study.label(), job.name(), job.failure));
            }
            waiting += job.failure.empty() && !job.is_done() ? 1 : 0;
        }
        if (waiting > 0) {
            faults.push_back(fmt::format("{}: {} of {} jobs have not run", study.label(), waiting, study.jobs.size()));
        }
    }
    return faults;
}

} // namespace krene::app::study
