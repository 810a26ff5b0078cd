#pragma once

#include <krene/app/study/study.hpp>
#include <krene/app/study/table.hpp>

#include <span>

namespace krene::app::study {

Table machine_table(std::span<const Study> studies);
Table trial_table(std::span<const Study> studies);
Table scaling_table(std::span<const Study> studies);
Table pass_table(std::span<const Study> studies);
Table phase_table(std::span<const Study> studies);
Table answer_table(std::span<const Study> studies);

/// It has rows only for several studies.
Table portability_table(std::span<const Study> studies);

} // namespace krene::app::study
