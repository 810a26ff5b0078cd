#pragma once

#include <krene/core/geometry/volume_mesh.hpp>

#include <string_view>

namespace krene::io::detail {

// These throw InputError with the file, the place and the cause.
MeshListing list_gmsh(std::string_view bytes, const std::string& file_name);
MeshListing list_medit(std::string_view bytes, const std::string& file_name);
MeshListing list_tetgen(std::string_view nodes, const std::string& node_file, std::string_view elements,
                        const std::string& element_file);

/// What a group without a name is called.
inline std::string numbered_group(int dimensions, std::int64_t number) {
    return std::array{"point ", "curve ", "surface ", "volume "}.at(dimensions) + std::to_string(number);
}

} // namespace krene::io::detail
