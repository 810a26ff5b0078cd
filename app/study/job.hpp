#pragma once

#include <krene/app/study/study.hpp>

#include <filesystem>

namespace krene::app::study {

/// Does a job of the study in `folder`, and leaves its result there. All the ranks that it was launched on call it.
void do_job(const Study& study, Job job, const std::filesystem::path& folder, const Ranks& ranks);

} // namespace krene::app::study
