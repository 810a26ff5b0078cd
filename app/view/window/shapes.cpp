#include <krene/app/view/window/shapes.hpp>

#include <vtkCellArray.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkFloatArray.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkPolyDataNormals.h>
#include <vtkUnstructuredGrid.h>

#include <numbers>

namespace krene::app {
namespace {

vtkSmartPointer<vtkFloatArray> floats(std::size_t rows, int components) {
    auto array = vtkSmartPointer<vtkFloatArray>::New();
    array->SetNumberOfComponents(components);
    array->SetNumberOfTuples(static_cast<vtkIdType>(rows));
    return array;
}

template <class Place>
Polygons at_places(std::size_t count, const Place& place) {
    const auto coordinates = floats(count, 3);
    Eigen::Map<Eigen::Matrix3Xf> columns(coordinates->GetPointer(0), 3, static_cast<Eigen::Index>(count));
    for (Eigen::Index i = 0; i < columns.cols(); ++i) {
        columns.col(i) = Point(place(static_cast<std::size_t>(i))).cast<float>();
    }
    const vtkNew<vtkPoints> points;
    points->SetData(coordinates);
    auto polygons = Polygons::New();
    polygons->SetPoints(points);
    return polygons;
}

/// Each colour is for `repeats` points in a row.
void paint(vtkDataSet& data, std::span<const float> colors, std::size_t repeats = 1) {
    if (!colors.empty()) {
        const auto array = floats(colors.size() * repeats, 1);
        for (std::size_t i = 0; i < colors.size(); ++i) {
            std::fill_n(array->GetPointer(0) + i * repeats, repeats, colors[i]);
        }
        data.GetPointData()->SetScalars(array);
    }
}

template <class Corner>
vtkSmartPointer<vtkCellArray> cells_of(std::size_t corners, int each, const Corner& corner) {
    const vtkNew<vtkTypeInt32Array> array;
    std::int32_t* const indices = array->WritePointer(0, static_cast<vtkIdType>(corners));
    for (std::size_t k = 0; k < corners; ++k) {
        indices[k] = static_cast<std::int32_t>(corner(k));
    }
    auto cells = vtkSmartPointer<vtkCellArray>::New();
    cells->SetData(each, array);
    return cells;
}

/// Each four points make two triangles, which share the first and the third.
vtkSmartPointer<vtkCellArray> kites(std::size_t count) {
    return cells_of(6 * count, 3, [](std::size_t k) { return k / 6 * 4 + std::array{0, 1, 2, 0, 2, 3}[k % 6]; });
}

} // namespace

Polygons points_of(const Frame& frame, const Point& shift, std::span<const float> colors) {
    Polygons polygons = at_places(rows_of(frame.points),
                                  [&](std::size_t i) -> Point { return point_of(row_of(frame.points, i)) + shift; });
    paint(*polygons, colors);
    return polygons;
}

Polygons skin_of(const Frame& frame, const Point& shift, std::span<const float> colors, bool is_smooth) {
    using Kind = FrameCells::Kind;
    Polygons polygons = points_of(frame, shift, colors);
    if (!frame.cells || frame.cells->corners.empty()) {
        return polygons;
    }
    const Kind kind = frame.cells->kind;
    const auto cells = cells_of(frame.cells->corners.size(), static_cast<int>(kind),
                                [&](std::size_t k) { return frame.cells->corners[k]; });
    if (kind == Kind::line) {
        polygons->SetLines(cells);
        return polygons;
    }
    if (kind == Kind::triangle) {
        polygons->SetPolys(cells);
    } else {
        const vtkNew<vtkUnstructuredGrid> grid;
        grid->SetPoints(polygons->GetPoints());
        grid->GetPointData()->ShallowCopy(polygons->GetPointData());
        grid->SetCells(kind == Kind::tetrahedron          ? VTK_TETRA
                       : kind == Kind::quadratic_triangle ? VTK_QUADRATIC_TRIANGLE
                                                          : VTK_QUADRATIC_TETRA,
                       cells);
        const vtkNew<vtkDataSetSurfaceFilter> skin;
        skin->SetInputData(grid);
        skin->Update();
        polygons = skin->GetOutput();
    }
    if (!is_smooth) {
        return polygons;
    }
    const vtkNew<vtkPolyDataNormals> normals;
    normals->SetInputData(polygons);
    normals->SetFeatureAngle(50);
    normals->ConsistencyOff();
    normals->Update();
    return normals->GetOutput();
}

Polygons birds_of(const Picture& picture, const Frame& frame, const Point& shift, std::span<const float> colors) {
    const auto field = [&](const char* name) -> const FrameField& {
        return *std::ranges::find(frame.fields, name, &FrameField::name);
    };
    const FrameField& ids = field("id");
    const FrameField& headings = field("heading");
    const FrameField& predators = field("predator");
    const Point up = Point::Unit(picture.dimensions == 2 ? 2 : picture.up);
    const std::size_t count = rows_of(frame.points);
    std::array<Point, 4> corners;
    Polygons polygons = at_places(4 * count, [&](std::size_t k) {
        if (const std::size_t i = k / 4; k % 4 == 0) {
            const Point center = point_of(row_of(frame.points, i)) + shift;
            const double size = picture.grain * (1 + 2 * row_of(predators, i)[0]);
            const Point ahead = point_of(row_of(headings, i));
            const Point aside = ahead.cross(up).normalized();
            const double turns = 2.5 * picture.time + std::numbers::phi * row_of(ids, i)[0];
            const double beat = 4 * std::abs(turns - std::floor(turns) - 0.5) - 1;
            const Point tip = center + size * (0.4 * beat * aside.cross(ahead) - 0.4 * ahead);
            const Point span = size * (0.65 - 0.25 * beat * beat) * aside;
            corners = {center + 0.5 * size * ahead, tip + span, center - 0.2 * size * ahead, tip - span};
        }
        return corners[k % 4];
    });
    polygons->SetPolys(kites(count));
    paint(*polygons, colors, 4);
    return polygons;
}

Polygons tiles_of(const MetaballField& field, const Point& shift, vtkImageData& texture) {
    constexpr int side = MetaballField::tile_nodes;
    const auto across = static_cast<std::size_t>(std::sqrt(field.tiles.size())) + 1;
    const int width = side * static_cast<int>(across);
    texture.SetDimensions(width, width, 1);
    texture.AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    auto* const texels = static_cast<unsigned char*>(texture.GetScalarPointer());
    const auto scale = static_cast<float>(255 / (4 * field.level));
    for (std::size_t row = 0; row < field.tiles.size() * side; ++row) {
        const std::size_t tile = row / side;
        unsigned char* const line = texels + 3 * ((tile / across * side + row % side) * width + tile % across * side);
        for (std::size_t x = 0; x < side; ++x) {
            line[3 * x] =
                static_cast<unsigned char>(std::min(scale * static_cast<float>(field.values[row * side + x]), 255.0F));
        }
    }
    texture.Modified();

    const auto in_texture = floats(4 * field.tiles.size(), 2);
    Polygons polygons = at_places(4 * field.tiles.size(), [&](std::size_t k) -> Point {
        const std::size_t tile = k / 4;
        const std::size_t x = std::array{0, 1, 1, 0}[k % 4] * std::size_t{MetaballField::tile_cells};
        const std::size_t y = std::array{0, 0, 1, 1}[k % 4] * std::size_t{MetaballField::tile_cells};
        const std::size_t row = tile / across;
        in_texture->SetTuple2(static_cast<vtkIdType>(k), (static_cast<double>(tile % across * side + x) + 0.5) / width,
                              (static_cast<double>(row * side + y) + 0.5) / width);
        const Point node(static_cast<double>(field.tiles[tile][0] + static_cast<int>(x)),
                         static_cast<double>(field.tiles[tile][1] + static_cast<int>(y)), 0);
        return field.pitch * node + shift;
    });
    polygons->GetPointData()->SetTCoords(in_texture);
    polygons->SetPolys(kites(field.tiles.size()));
    return polygons;
}

} // namespace krene::app
