#include <krene/app/study/files.hpp>

#include <krene/app/scene/document.hpp>
#include <krene/app/stored_format.hpp>

#include <algorithm>

// The names of these members are those of the format.

namespace krene {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, pairs, operations, bytes, gathered_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, bytes_per_second, single_operations_per_second,
                                   double_operations_per_second)
} // namespace krene

namespace krene::app {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhaseSpread, name, least, mean, most)
} // namespace krene::app

namespace krene::app::study {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, sketch, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, title, scene, inputs, develop, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, size, precision, neighbors, ranks, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sweep, sizes, precisions, neighbors, threads, ranks, rank_threads, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, version, commit, backend, kokkos, compiler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Machine, host, system, processor, device, threads, lanes, memory_bytes, ceilings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, particles, step_seconds, phases, costs, answer, warning)

namespace {

constexpr StoredFormat format{.kind = "study", .version = 1};
constexpr std::array kinds{"machine", "state", "trial"};

/// Calls `visit(name, finding)` with the member that a job of its kind fills.
void with_finding(auto& job, const auto& visit) {
    job.kind == Job::Kind::machine ? visit("machine", job.machine)
    : job.kind == Job::Kind::state ? visit("opening", job.opening)
                                   : visit("trial", job.trial);
}

/// A name or a message need not be UTF-8.
std::string dump(const Json& json) {
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void check(const Study& study) {
    const Sweep& sweep = study.sweep;
    const auto are_counts = [](const auto& list) {
        return !list.empty() && list.front() > 0 && std::ranges::is_sorted(list);
    };
    expect(are_counts(sweep.sizes) && are_counts(sweep.threads) && are_counts(sweep.ranks) &&
               !sweep.precisions.empty() && !sweep.neighbors.empty(),
           "this study's sweep is damaged");
    for (const Job& job : study.jobs) {
        expect(!job.trial || (!job.trial->step_seconds.empty() && std::ranges::min(job.trial->step_seconds) > 0),
               "the times of " + job.name() + " are damaged");
    }
}

template <class Read>
auto read(const std::filesystem::path& path, const Read& read_json) {
    const std::string text = read_file(path, "study", 256);
    try {
        return format.read_text(text, [&](const Json& file) { return read_json(nlohmann::json(file)); });
    } catch (const InputError& error) {
        throw InputError(path.string() + ": " + error.what());
    }
}

} // namespace

void to_json(nlohmann::json& json, const Job& job) {
    json = {{"kind", kinds.at(static_cast<std::size_t>(job.kind))}, {"case", job.setting}, {"failure", job.failure}};
    with_finding(job, [&](const char* name, const auto& finding) {
        if (finding) {
            json[name] = *finding;
        }
    });
}

void from_json(const nlohmann::json& json, Job& job) {
    const auto* const kind = std::ranges::find(kinds, json.at("kind").get<std::string>());
    expect(kind != kinds.end(), "a job is of an unknown kind");
    job = {.kind = static_cast<Job::Kind>(kind - kinds.begin()),
           .setting = json.at("case"),
           .failure = json.at("failure")};
    with_finding(job, [&](const char* name, auto& finding) {
        if (json.contains(name)) {
            json[name].get_to(finding.emplace());
        }
    });
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Study, name, workload, sweep, build, jobs)

std::string to_text(const std::vector<Study>& studies, const nlohmann::ordered_json& tables) {
    Json file = format.new_file();
    file["tables"] = tables;
    file["studies"] = nlohmann::json(studies);
    return dump(file);
}

std::string to_text(const Job& job) {
    Json file = format.new_file();
    file["job"] = nlohmann::json(job);
    return dump(file);
}

std::vector<Study> read_studies(const std::filesystem::path& path) {
    std::error_code ignored;
    return read(std::filesystem::is_directory(path, ignored) ? path / study_name : path,
                [](const nlohmann::json& file) {
                    auto studies = file.at("studies").get<std::vector<Study>>();
                    expect(!studies.empty(), "this file holds no study");
                    std::ranges::for_each(studies, check);
                    return studies;
                });
}

Job read_job(const std::filesystem::path& path) {
    return read(path, [](const nlohmann::json& file) { return file.at("job").get<Job>(); });
}

} // namespace krene::app::study
