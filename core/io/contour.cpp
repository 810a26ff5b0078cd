#include <krene/core/io/contour.hpp>

#include <krene/core/geometry/metaballs.hpp>

#include <vtkCellArray.h>
#include <vtkFlyingEdges2D.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace krene::io {
namespace {

/// Joins the contours of tiles into one.
class Stitcher {
public:
    explicit Stitcher(double pitch) : pitch_(pitch) {}

    /// `piece` is in cells from the node `first`.
    void add(vtkPolyData& piece, const MetaballField::Node& first, int dimensions) {
        std::vector<int> numbers(piece.GetNumberOfPoints());
        for (vtkIdType p = 0; p < piece.GetNumberOfPoints(); ++p) {
            Triple point{};
            piece.GetPoint(p, point.data());
            numbers[p] = vertex(point, first, dimensions);
        }
        vtkCellArray* cells = dimensions == 3 ? piece.GetPolys() : piece.GetLines();
        vtkIdType count = 0;
        const vtkIdType* ids = nullptr;
        for (cells->InitTraversal(); cells->GetNextCell(count, ids) != 0;) {
            if (dimensions == 3) {
                surface_.mesh.triangles.push_back({numbers[ids[0]], numbers[ids[1]], numbers[ids[2]]});
            } else {
                surface_.segments.push_back({numbers[ids[0]], numbers[ids[1]]});
            }
        }
    }

    FluidSurface take() { return std::move(surface_); }

private:
    /// A vertex lies on an edge of the grid, and tiles that share the edge share the vertex.
    int vertex(const Triple& point, const MetaballField::Node& first, int dimensions) {
        MetaballField::Node midpoint{}; // Of the edge, in half cells.
        Triple position{};
        bool is_shared = false;
        for (int a = 0; a < dimensions; ++a) {
            midpoint[a] = 2 * first[a] + static_cast<int>(std::floor(point[a]) + std::ceil(point[a]));
            position[a] = (static_cast<double>(first[a]) + point[a]) * pitch_;
            is_shared = is_shared || point[a] == 0 || point[a] == MetaballField::tile_cells;
        }
        const int next = static_cast<int>(surface_.mesh.vertices.size());
        const int number = is_shared ? shared_.try_emplace(midpoint, next).first->second : next;
        if (number == next) {
            surface_.mesh.vertices.push_back(position);
        }
        return number;
    }

    double pitch_;
    FluidSurface surface_;
    std::map<MetaballField::Node, int> shared_;
};

template <class FlyingEdges>
FluidSurface contour(const MetaballField& field, FlyingEdges& filter) {
    constexpr int side = MetaballField::tile_nodes;
    const vtkNew<vtkImageData> image;
    image->SetDimensions(side, side, field.dimensions == 3 ? side : 1);
    image->AllocateScalars(VTK_FLOAT, 1);
    filter.SetInputData(image);
    filter.SetValue(0, field.level);
    filter.ComputeScalarsOff();

    Stitcher stitcher(field.pitch);
    const std::size_t nodes = field.nodes_per_tile();
    for (std::size_t tile = 0; tile < field.tiles.size(); ++tile) {
        const auto values = std::span(field.values).subspan(tile * nodes, nodes);
        if (const auto [least, greatest] = std::ranges::minmax(values); least < field.level && field.level < greatest) {
            std::ranges::copy(values, static_cast<float*>(image->GetScalarPointer()));
            image->Modified();
            filter.Update();
            stitcher.add(*filter.GetOutput(), field.tiles[tile], field.dimensions);
        }
    }
    return stitcher.take();
}

} // namespace

FluidSurface fluid_surface(const Frame& frame, int dimensions, double spacing, Ranks ranks) {
    const MetaballField field = summed_over(ranks, splat_metaballs(frame, dimensions, spacing));
    if (dimensions == 2) {
        const vtkNew<vtkFlyingEdges2D> filter;
        return contour(field, *filter);
    }
    const vtkNew<vtkFlyingEdges3D> filter;
    filter->ComputeNormalsOff();
    return contour(field, *filter);
}

} // namespace krene::io
