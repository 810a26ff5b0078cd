#pragma once

#include <krene/core/batch.hpp>

#include <functional>
#include <memory>

namespace krene {

/// A batch of worlds that cannot share a launch, and so take each step in turn. `make_world` makes a batch of one.
std::unique_ptr<Batch> in_turn(int worlds, const std::function<std::unique_ptr<Batch>()>& make_world);

} // namespace krene
