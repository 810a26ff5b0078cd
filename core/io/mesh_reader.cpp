#include <krene/core/io/mesh_reader.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/detail/plain_meshes.hpp>
#include <krene/core/io/detail/text.hpp>
#include <krene/core/io/detail/vtk_input.hpp>
#include <krene/core/io/file.hpp>

#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkPolyData.h>
#include <vtkPolygon.h>
#include <vtkSTLReader.h>

#include <span>

namespace krene::io {
namespace {

/// Cuts off ears, which suits concave polygons. One that has none, being twisted or without area, becomes a fan.
void add_polygon(std::span<const vtkIdType> ids, vtkPoints* points, TriangleMesh& mesh) {
    const auto add = [&](vtkIdType a, vtkIdType b, vtkIdType c) {
        mesh.triangles.push_back({static_cast<int>(a), static_cast<int>(b), static_cast<int>(c)});
    };
    const vtkIdType triangles = std::ssize(ids) - 2;
    if (triangles > 1) {
        const vtkNew<vtkPolygon> polygon;
        const vtkNew<vtkIdList> ears;
        polygon->Initialize(static_cast<int>(ids.size()), ids.data(), points);
        if (polygon->Triangulate(0, ears, vtkNew<vtkPoints>()) != 0 && ears->GetNumberOfIds() == 3 * triangles) {
            for (vtkIdType t = 0; t < triangles; ++t) {
                add(ears->GetId(3 * t), ears->GetId(3 * t + 1), ears->GetId(3 * t + 2));
            }
            return;
        }
    }
    for (vtkIdType t = 0; t < triangles; ++t) {
        add(ids[0], ids[t + 1], ids[t + 2]);
    }
}

TriangleMesh read_with(vtkPolyDataAlgorithm& reader, const std::string& file_name) {
    detail::in_silence([&] { reader.Update(); }, file_name);
    vtkPolyData& data = *reader.GetOutput();
    if (data.GetNumberOfPolys() == 0) {
        throw InputError(file_name + ": the file has no faces");
    }
    TriangleMesh mesh{detail::finite_triples(*data.GetPoints()->GetData(), "vertex", file_name), {}};
    vtkIdType count = 0;
    const vtkIdType* ids = nullptr;
    for (data.GetPolys()->InitTraversal(); data.GetPolys()->GetNextCell(count, ids) != 0;) {
        add_polygon(std::span(ids, count), data.GetPoints(), mesh);
    }
    return mesh;
}

/// VTK 9.1 reads STL and OBJ only from files.
TriangleMesh read_with(vtkAbstractPolyDataReader& reader, std::string_view plain, const std::string& file_name) {
    const TemporaryFile file(plain);
    reader.SetFileName(file.path().c_str());
    return read_with(reader, file_name);
}

} // namespace

TriangleMesh read_mesh(std::string_view bytes, const std::string& file_name) {
    const std::string extension = detail::extension_of(file_name);
    if (detail::without_preamble(bytes).empty()) {
        throw InputError(file_name + ": the file is empty");
    }
    if (extension == ".stl") {
        const vtkNew<vtkSTLReader> reader;
        reader->MergingOff(); // Repair welds, with a tolerance.
        return read_with(*reader, detail::plain_stl(bytes, file_name), file_name);
    }
    if (extension == ".obj") {
        const vtkNew<vtkOBJReader> reader;
        return read_with(*reader, detail::plain_obj(bytes, file_name), file_name);
    }
    if (extension == ".ply") {
        const vtkNew<vtkPLYReader> reader;
        reader->ReadFromInputStringOn();
        reader->SetInputString(detail::plain_ply(bytes, file_name));
        return read_with(*reader, file_name);
    }
    throw InputError(file_name + ": expected a mesh whose name ends in .stl, .obj or .ply");
}

} // namespace krene::io
