#include <krene/core/io/volume_reader.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/detail/listings.hpp>
#include <krene/core/io/detail/text.hpp>
#include <krene/core/io/detail/vtk_input.hpp>
#include <krene/core/io/mesh_reader.hpp>

#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkCellTypes.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>

#include <filesystem>
#include <numeric>
#include <sstream>

namespace krene::io {
namespace {

MeshListing listing_of(std::vector<Triple> nodes) {
    MeshListing listing{std::vector<std::int64_t>(nodes.size()), std::move(nodes), {}};
    std::iota(listing.node_numbers.begin(), listing.node_numbers.end(), 0);
    return listing;
}

MeshListing list_obj(std::string_view bytes, const std::string& file_name) {
    const TriangleMesh mesh = read_mesh(bytes, file_name);
    MeshListing listing = listing_of(mesh.vertices);
    for (const auto& [a, b, c] : mesh.triangles) {
        listing.cells.push_back({2, std::ssize(listing.cells) + 1, {a, b, c}});
    }
    return listing;
}

/// Each value of an array of whole numbers by cell is a group, such as "region 2".
std::vector<std::string> groups_of(vtkCellData& data, vtkIdType cell) {
    std::vector<std::string> groups;
    for (int a = 0; a < data.GetNumberOfArrays(); ++a) {
        vtkDataArray* array = data.GetArray(a);
        if (array != nullptr && array->GetName() != nullptr && array->GetNumberOfComponents() == 1 &&
            array->GetDataType() != VTK_FLOAT && array->GetDataType() != VTK_DOUBLE &&
            cell < array->GetNumberOfTuples()) {
            groups.push_back(fmt::format("{} {}", array->GetName(), std::llround(array->GetComponent(cell, 0))));
        }
    }
    return groups;
}

MeshListing list_vtk(std::string_view bytes, const std::string& file_name) {
    const std::map<int, int> simplices{{VTK_VERTEX, 1},          {VTK_LINE, 2},           {VTK_TRIANGLE, 3},
                                       {VTK_TETRA, 4},           {VTK_QUADRATIC_EDGE, 3}, {VTK_QUADRATIC_TRIANGLE, 6},
                                       {VTK_QUADRATIC_TETRA, 10}};
    const vtkSmartPointer<vtkPointSet> data = detail::read_points(bytes, file_name);
    MeshListing listing = listing_of(detail::finite_triples(*data->GetPoints()->GetData(), "point", file_name));
    const vtkNew<vtkIdList> ids;
    const vtkNew<vtkGenericCell> example;
    for (vtkIdType k = 0; k < data->GetNumberOfCells(); ++k) {
        const int type = data->GetCellType(k);
        const std::string name = vtkCellTypes::GetClassNameFromTypeId(type);
        if (name == "UnknownClass") {
            throw InputError(file_name + ": cell " + std::to_string(k) + " has the unknown type " +
                             std::to_string(type));
        }
        data->GetCellPoints(k, ids);
        example->SetCellType(type);
        const bool is_simplex = simplices.contains(type) && simplices.at(type) == ids->GetNumberOfIds();
        listing.cells.push_back({example->GetCellDimension(),
                                 k,
                                 {ids->begin(), ids->end()},
                                 groups_of(*data->GetCellData(), k),
                                 is_simplex ? "" : name});
    }
    return listing;
}

MeshListing list_any(const std::string& file_name, const std::function<std::string(const std::string&)>& bytes_of) {
    const std::string extension = detail::extension_of(file_name);
    if (extension == ".node" || extension == ".ele") {
        const bool is_upper = file_name.back() == 'E';
        const auto with = [&](const char* own) {
            return std::filesystem::path(file_name).replace_extension(own).string();
        };
        const std::string nodes = with(is_upper ? ".NODE" : ".node");
        const std::string elements = with(is_upper ? ".ELE" : ".ele");
        return detail::list_tetgen(bytes_of(nodes), nodes, bytes_of(elements), elements);
    }
    const std::map<std::string, MeshListing (*)(std::string_view, const std::string&)> readers{
        {".msh", detail::list_gmsh},
        {".mesh", detail::list_medit},
        {".vtu", list_vtk},
        {".vtk", list_vtk},
        {".obj", list_obj}};
    if (!readers.contains(extension)) {
        throw InputError(file_name +
                         ": expected a mesh whose name ends in .msh, .mesh, .node, .ele, .vtu, .vtk or .obj");
    }
    return readers.at(extension)(bytes_of(file_name), file_name);
}

} // namespace

VolumeMesh read_volume_mesh(const std::string& file_name,
                            const std::function<std::string(const std::string&)>& bytes_of) {
    const MeshListing listing = list_any(file_name, bytes_of);
    try {
        return cleaned(listing);
    } catch (const InputError& error) {
        throw InputError(file_name + ": " + error.what());
    }
}

DeformedFrame read_deformed_frame(std::string_view bytes, const std::string& file_name) {
    const vtkSmartPointer<vtkPointSet> data = detail::read_points(bytes, file_name);
    vtkDataArray* displacements = data->GetPointData()->GetArray("displacement");
    if (displacements == nullptr || displacements->GetNumberOfTuples() != data->GetNumberOfPoints()) {
        throw InputError(file_name + ": expected a displacement for each point");
    }
    return {detail::finite_triples(*data->GetPoints()->GetData(), "point", file_name),
            detail::finite_triples(*displacements, "displacement", file_name)};
}

std::vector<std::string> read_frame_list(std::string_view text, const std::string& file_name) {
    const vtkNew<vtkXMLDataParser> parser;
    std::istringstream stream{std::string(detail::without_preamble(text))};
    parser->SetStream(&stream);
    detail::in_silence([&] { parser->Parse(); }, file_name);
    vtkXMLDataElement* root = parser->GetRootElement();
    vtkXMLDataElement* collection = root != nullptr ? root->FindNestedElementWithName("Collection") : nullptr;
    std::vector<std::string> files;
    for (int k = 0; collection != nullptr && k < collection->GetNumberOfNestedElements(); ++k) {
        if (const char* file = collection->GetNestedElement(k)->GetAttribute("file")) {
            files.emplace_back(file);
        }
    }
    if (files.empty()) {
        throw InputError(file_name + ": the file lists no frames");
    }
    return files;
}

} // namespace krene::io
