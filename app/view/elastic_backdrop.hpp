#pragma once

#include <krene/app/view/backdrop.hpp>
#include <krene/physics/elastic/problem.hpp>

namespace krene::app {

/// With a slider for each actuation. Without any, or unless `only_actuations`, every other value has one too.
Backdrop elastic_backdrop(const elastic::Problem& problem, bool only_actuations);

} // namespace krene::app
