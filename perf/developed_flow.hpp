#pragma once

#include <krene/physics/sph/sph.hpp>

#include <cstdint>
#include <filesystem>
#include <string>

namespace krene::perf {

/// A dam break just after it has struck the far wall, with a fixed step and every default filled in.
struct DevelopedFlow {
    sph::Definition definition;
    Frame start;
};

/// About `particles` particles under the numerical settings of `numerics`. A large flow is a smaller one mirrored
/// in its side walls. The state is kept in `folder`, as NAME.json and NAME.f32, where the peers read it too.
DevelopedFlow developed_flow(const sph::Definition& numerics, std::int64_t particles,
                             const std::filesystem::path& folder, const std::string& name);

/// Seven floats a particle, in the order of their ids: position, velocity and density.
void save_particles(const Frame& frame, const std::filesystem::path& path);

} // namespace krene::perf
