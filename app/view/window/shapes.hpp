#pragma once

// Frames as VTK's polygons. `shift` is added to every point, and `colors` are by point or else empty.

#include <krene/app/view/point.hpp>

#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace krene::app {

using Polygons = vtkSmartPointer<vtkPolyData>;

Polygons points_of(const Frame& frame, const Point& shift, std::span<const float> colors);

/// Lines and triangles as they are, and the skin of any other cells. With normals, if it is to be smooth.
Polygons skin_of(const Frame& frame, const Point& shift, std::span<const float> colors, bool is_smooth);

/// Two wings each, which beat out of step. Predators are larger.
Polygons birds_of(const Picture& picture, const Frame& frame, const Point& shift, std::span<const float> colors);

/// A square for each tile of a field in 2D, and a texture in which the field's level is a quarter.
Polygons tiles_of(const MetaballField& field, const Point& shift, vtkImageData& texture);

} // namespace krene::app
