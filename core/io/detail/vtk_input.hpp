#pragma once

#include <krene/core/geometry/shape.hpp>

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>
#include <vtkPointSet.h>
#include <vtkSmartPointer.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace krene::io::detail {

/// VTK's first error or warning during `read` becomes an InputError.
void in_silence(const std::function<void()>& read, const std::string& file_name);

/// The content of a .vtu, .vtp or .vtk file. Throws InputError, also if it has no points.
vtkSmartPointer<vtkPointSet> read_points(std::string_view bytes, const std::string& file_name);

/// An array of two or three components. Throws InputError, which calls a tuple an `item`, for one that is not finite.
std::vector<Triple> finite_triples(vtkDataArray& array, std::string_view item, const std::string& file_name);

} // namespace krene::io::detail
