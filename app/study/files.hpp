#pragma once

// The files in a study's folder.

#include <krene/app/study/study.hpp>

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

namespace krene::app::study {

inline constexpr const char* study_name = "study.json";

inline std::string scene_file(std::int64_t size) {
    return "scene-" + std::to_string(size) + ".toml";
}

inline std::string state_file(std::int64_t size) {
    return "states/" + std::to_string(size) + ".h5";
}

/// A job has a script, a log and at last a result: `ending` is "sh", "log" or "json".
inline std::string job_file(const std::string& job, const std::string& ending) {
    return "jobs/" + job + "." + ending;
}

/// `tables` follow from the studies, and are only for others to read.
std::string to_text(const std::vector<Study>& studies, const nlohmann::ordered_json& tables);
std::string to_text(const Job& job);

/// Both throw InputError with the file's name. A folder stands for its study.json.
std::vector<Study> read_studies(const std::filesystem::path& path);
Job read_job(const std::filesystem::path& path);

} // namespace krene::app::study
