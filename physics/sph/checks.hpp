#pragma once

#include <krene/physics/sph/definition.hpp>

namespace krene::sph {

/// Refuses, with an InputError, any value that is out of range or out of place. The support must be set.
void check_values(Definition& definition);

} // namespace krene::sph
