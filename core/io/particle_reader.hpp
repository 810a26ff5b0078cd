#pragma once

#include <krene/core/particle_table.hpp>

#include <string>
#include <string_view>

namespace krene::io {

/// The points of a .vtu, .vtp or .vtk file with their array "velocity", or the rows of a .csv file with the columns
/// x, y, z, vx, vy and vz, of which the first two are needed. Components that the file lacks are zero.
/// Throws InputError with the file and the cause.
ParticleTable read_particles(std::string_view bytes, const std::string& file_name);

} // namespace krene::io
