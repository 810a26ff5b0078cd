#pragma once

#include <krene/app/scene/common_keys.hpp>
#include <krene/app/simulation.hpp>

namespace krene::app {

/// A field that a particle model writes besides the ids.
struct FieldShape {
    std::string name;
    int bytes = 0; ///< Per particle.
};

/// Has the simulation's frames of particles hold only what `output` asks for, and estimates their files. A whole frame
/// has up to `particles`, in `frame_bytes`. It follows the setting of `make_model`. Throws InputError.
void choose_frames(Simulation& simulation, const Output& output, const std::vector<FieldShape>& fields,
                   std::int64_t particles, std::int64_t frame_bytes);

} // namespace krene::app
