#pragma once

// VTK's mesh readers trust their input: a short or garbled file makes them crash, or make up values. Each function
// here checks a file, throwing InputError, and returns its geometry alone in the plainest form of the same format.

#include <string>
#include <string_view>

namespace krene::io::detail {

std::string plain_stl(std::string_view bytes, const std::string& file_name);
std::string plain_obj(std::string_view bytes, const std::string& file_name);
std::string plain_ply(std::string_view bytes, const std::string& file_name);

} // namespace krene::io::detail
