#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace krene::io {

/// An array whose last index varies fastest, or text. A number has no shape.
struct Dataset {
    std::vector<std::size_t> shape;
    std::variant<std::vector<double>, std::vector<std::int64_t>, std::string> values;
};

/// By name. All are in a file's root group.
using Datasets = std::map<std::string, Dataset>;

/// The bytes of an HDF5 file. Arrays have checksums.
std::string to_hdf5(const Datasets& datasets);

/// Throws InputError with the cause.
Datasets from_hdf5(std::string_view bytes);

} // namespace krene::io
