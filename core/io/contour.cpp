#include <krene/core/io/contour.hpp>

#include <krene/core/geometry/metaballs.hpp>
#include <krene/core/host_loop.hpp>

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

using Node = MetaballField::Node;

/// Joins the contours of bricks into one.
class Stitcher {
public:
    explicit Stitcher(double pitch) : pitch_(pitch) {}

    /// `piece` is in cells from the node `first`.
    void add(vtkPolyData& piece, const Node& first, int dimensions) {
        std::vector<int> numbers(piece.GetNumberOfPoints());
        const auto* points = static_cast<const float*>(piece.GetPoints()->GetVoidPointer(0));
        for (std::size_t p = 0; p < numbers.size(); ++p) {
            numbers[p] = vertex({points[3 * p], points[3 * p + 1], points[3 * p + 2]}, first, dimensions);
        }
        vtkCellArray* cells = dimensions == 3 ? piece.GetPolys() : piece.GetLines();
        cells->ConvertTo64BitStorage();
        const vtkTypeInt64* ids = cells->GetConnectivityArray64()->GetPointer(0);
        for (const auto* end = ids + cells->GetNumberOfConnectivityIds(); ids != end; ids += dimensions) {
            if (dimensions == 3) {
                surface_.mesh.triangles.push_back({numbers[ids[0]], numbers[ids[1]], numbers[ids[2]]});
            } else {
                surface_.segments.push_back({numbers[ids[0]], numbers[ids[1]]});
            }
        }
    }

    FluidSurface take() { return std::move(surface_); }

private:
    /// A vertex lies on an edge of the grid, and bricks that share the edge share the vertex.
    int vertex(const Triple& point, const Node& first, int dimensions) {
        Node midpoint{}; // Of the edge, in half cells.
        Triple position{};
        bool is_shared = false;
        for (int a = 0; a < dimensions; ++a) {
            midpoint[a] = 2 * first[a] + static_cast<int>(std::floor(point[a]) + std::ceil(point[a]));
            position[a] = (static_cast<double>(first[a]) + point[a]) * pitch_;
            is_shared = is_shared || midpoint[a] % (2 * MetaballField::brick_cells) == 0;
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
    std::map<Node, int> shared_;
};

/// The tiles of one brick, of which only the box around those that the surface crosses is contoured.
class Brick {
public:
    explicit Brick(std::vector<std::size_t> tiles) : tiles_(std::move(tiles)) {}

    void contour(const MetaballField& field) {
        bool is_crossed = false;
        for (const std::size_t tile : tiles_) {
            const auto is_wet = [level = static_cast<int>(field.level)](int value) { return value > level; };
            if (const auto wet = std::ranges::count_if(values_of(field, tile), is_wet);
                wet > 0 && wet < field.nodes_per_tile()) {
                for (int a = 0; a < 3; ++a) {
                    low_[a] = is_crossed ? std::min(low_[a], field.tiles[tile][a]) : field.tiles[tile][a];
                    high_[a] = is_crossed ? std::max(high_[a], field.tiles[tile][a]) : field.tiles[tile][a];
                }
                is_crossed = true;
            }
        }
        if (is_crossed && field.dimensions == 2) {
            contour_by(*vtkNew<vtkFlyingEdges2D>(), field);
        } else if (is_crossed) {
            const vtkNew<vtkFlyingEdges3D> filter;
            filter->ComputeNormalsOff();
            contour_by(*filter, field);
        }
    }

    void hand_to(Stitcher& stitcher, int dimensions) const {
        if (piece_ != nullptr) {
            stitcher.add(*piece_, {corner(0), corner(1), corner(2)}, dimensions);
        }
    }

private:
    static std::span<const int> values_of(const MetaballField& field, std::size_t tile) {
        return std::span(field.values).subspan(tile * field.nodes_per_tile(), field.nodes_per_tile());
    }

    /// Places are measured from here, so that two bricks round a vertex on their common face alike.
    [[nodiscard]] std::int64_t corner(int axis) const {
        return MetaballField::brick_of(low_)[axis] * MetaballField::brick_cells;
    }

    /// No particle reaches the tiles that are missing.
    template <class FlyingEdges>
    void contour_by(FlyingEdges& filter, const MetaballField& field) {
        constexpr int side = MetaballField::tile_nodes;
        const auto nodes = [&](int a) {
            return a < field.dimensions ? static_cast<int>(high_[a] - low_[a]) + side : 1;
        };
        const vtkNew<vtkImageData> image;
        const auto from = [&](int a) { return static_cast<int>(low_[a] - corner(a)); };
        image->SetExtent(from(0), from(0) + nodes(0) - 1, from(1), from(1) + nodes(1) - 1, from(2),
                         from(2) + nodes(2) - 1);
        image->AllocateScalars(VTK_FLOAT, 1);
        auto* const grid = static_cast<float*>(image->GetScalarPointer());
        std::fill_n(grid, image->GetNumberOfPoints(), 0);
        for (const std::size_t tile : tiles_) {
            const Node& first = field.tiles[tile];
            const auto is_within = [&](int a) { return first[a] >= low_[a] && first[a] <= high_[a]; };
            const std::span<const int> values = values_of(field, tile);
            for (std::int64_t row = 0; is_within(0) && is_within(1) && is_within(2) && row * side < std::ssize(values);
                 ++row) {
                const std::int64_t line =
                    (first[2] - low_[2] + row / side) * nodes(1) + first[1] - low_[1] + row % side;
                std::copy_n(&values[row * side], side, grid + line * nodes(0) + first[0] - low_[0]);
            }
        }
        filter.SetInputData(image);
        filter.SetValue(0, field.level);
        filter.ComputeScalarsOff();
        filter.Update();
        piece_ = filter.GetOutput();
    }

    std::vector<std::size_t> tiles_;
    Node low_{};
    Node high_{};
    vtkSmartPointer<vtkPolyData> piece_;
};

} // namespace

FluidSurface fluid_surface(const Frame& frame, int dimensions, double spacing, Ranks ranks) {
    const MetaballField field = summed_over(ranks, splat_metaballs(frame, dimensions, spacing));
    std::map<Node, std::vector<std::size_t>> tiles;
    for (std::size_t tile = 0; tile < field.tiles.size(); ++tile) {
        tiles[MetaballField::brick_of(field.tiles[tile])].push_back(tile);
    }
    std::vector<Brick> bricks;
    bricks.reserve(tiles.size());
    for (auto& [place, own] : tiles) {
        bricks.emplace_back(std::move(own));
    }
    for_each_on_host("contour", static_cast<int>(bricks.size()), [&](int k) { bricks[k].contour(field); });
    Stitcher stitcher(field.pitch);
    for (const Brick& brick : bricks) {
        brick.hand_to(stitcher, dimensions);
    }
    return stitcher.take();
}

} // namespace krene::io
