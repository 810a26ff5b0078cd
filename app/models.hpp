#pragma once

#include <krene/app/scene/document.hpp>
#include <krene/app/simulation.hpp>

namespace krene::app {

/// Reads and checks a scene with the model that it names. Throws InputError, led by the place at fault. A particle
/// model is split among `ranks`.
Simulation prepare(const Document& document, Ranks ranks = {});

/// One per model. They throw InputError with the key at fault.
Simulation prepare_elastic(const Document& document, Ranks ranks);
Simulation prepare_flock(const Document& document, Ranks ranks);
Simulation prepare_sph(const Document& document, Ranks ranks);
Simulation prepare_viscoelastic(const Document& document, Ranks ranks);
Simulation prepare_linkage(const Document& document, Ranks ranks);

} // namespace krene::app
