#include <krene/core/io/particle_reader.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/csv_reader.hpp>
#include <krene/core/io/detail/text.hpp>
#include <krene/core/io/detail/vtk_input.hpp>

#include <vtkDataSetReader.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

namespace krene::io {
namespace {

ParticleTable read_csv(std::string_view text, const std::string& file_name) {
    // The other spellings are ParaView's, and NumPy's header, which is a comment.
    const std::vector<Column> columns{{{"x", "Points:0", "Points_0", "# x"}, true},
                                      {{"y", "Points:1", "Points_1"}, true},
                                      {{"z", "Points:2", "Points_2"}},
                                      {{"vx", "velocity:0", "velocity_0"}},
                                      {{"vy", "velocity:1", "velocity_1"}},
                                      {{"vz", "velocity:2", "velocity_2"}}};
    ParticleTable table;
    for (const std::vector<double>& row : read_table(text, file_name, columns)) {
        table.positions.push_back({row[0], row[1], row[2]});
        table.velocities.push_back({row[3], row[4], row[5]});
    }
    return table;
}

ParticleTable read_with(vtkAlgorithm& reader, const std::string& file_name) {
    detail::run_reader(reader, file_name);
    auto* data = vtkPointSet::SafeDownCast(reader.GetOutputDataObject(0));
    if (data == nullptr || data->GetNumberOfPoints() == 0) {
        return {};
    }
    ParticleTable table{detail::finite_triples(*data->GetPoints()->GetData(), "point", file_name), {}};
    table.velocities.resize(table.positions.size());
    for (int a = 0; a < data->GetPointData()->GetNumberOfArrays(); ++a) {
        vtkDataArray* array = data->GetPointData()->GetArray(a);
        if (array != nullptr && array->GetName() != nullptr && detail::lower_case(array->GetName()) == "velocity") {
            table.velocities = detail::finite_triples(*array, "velocity", file_name);
        }
    }
    if (table.velocities.size() != table.positions.size()) {
        throw InputError(file_name + ": expected one velocity for each point");
    }
    return table;
}

template <class Reader>
ParticleTable read_xml(std::string_view bytes, const std::string& file_name) {
    // VTK stops parsing where appended data begins, and so would not notice.
    if (bytes.rfind("</VTKFile>") == std::string_view::npos) {
        throw InputError(file_name + ": the file is cut short, or is not VTK's XML: it does not end with </VTKFile>");
    }
    const vtkNew<Reader> reader;
    reader->ReadFromInputStringOn();
    reader->SetInputString(std::string(bytes));
    return read_with(*reader, file_name);
}

ParticleTable read_legacy(std::string_view bytes, const std::string& file_name) {
    const vtkNew<vtkDataSetReader> reader;
    reader->ReadFromInputStringOn();
    reader->SetInputString(std::string(bytes).append("\n")); // VTK takes a number at the very end for a failure.
    reader->ReadAllScalarsOn();
    reader->ReadAllVectorsOn();
    reader->ReadAllFieldsOn();
    return read_with(*reader, file_name);
}

ParticleTable read_any(std::string_view bytes, const std::string& file_name) {
    const std::string extension = detail::extension_of(file_name);
    const std::string_view content = detail::without_preamble(bytes);
    if (content.empty()) {
        throw InputError(file_name + ": the file is empty");
    }
    if (extension == ".csv") {
        return read_csv(bytes, file_name);
    }
    if (extension == ".vtu") {
        return read_xml<vtkXMLUnstructuredGridReader>(content, file_name);
    }
    if (extension == ".vtp") {
        return read_xml<vtkXMLPolyDataReader>(content, file_name);
    }
    if (extension == ".vtk") {
        return read_legacy(content, file_name);
    }
    throw InputError(file_name + ": expected particles in a file whose name ends in .vtu, .vtp, .vtk or .csv");
}

} // namespace

ParticleTable read_particles(std::string_view bytes, const std::string& file_name) {
    ParticleTable table = read_any(bytes, file_name);
    if (table.positions.empty()) {
        throw InputError(file_name + ": the file lists no points");
    }
    return table;
}

} // namespace krene::io
