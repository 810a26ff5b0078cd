#pragma once

#include <krene/core/geometry/shape.hpp>

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>

#include <string>
#include <string_view>
#include <vector>

namespace krene::io::detail {

/// Runs a reader in silence. Its first error or warning becomes an InputError.
void run_reader(vtkAlgorithm& reader, const std::string& file_name);

/// An array of two or three components. Throws InputError, which calls a tuple an `item`, for one that is not finite.
std::vector<Triple> finite_triples(vtkDataArray& array, std::string_view item, const std::string& file_name);

} // namespace krene::io::detail
