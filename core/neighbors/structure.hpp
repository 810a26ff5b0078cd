#pragma once

#include <cstdint>

namespace krene {

/// What finds a model's neighbours.
enum class Structure : std::uint8_t { hash, tree };

} // namespace krene
