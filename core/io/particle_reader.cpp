#include <krene/core/io/particle_reader.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/csv_reader.hpp>
#include <krene/core/io/detail/text.hpp>
#include <krene/core/io/detail/vtk_input.hpp>

#include <vtkPointData.h>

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
    read_table(text, file_name, columns, [&](const std::vector<double>& row) {
        table.positions.push_back({row[0], row[1], row[2]});
        table.velocities.push_back({row[3], row[4], row[5]});
    });
    return table;
}

ParticleTable read_vtk(std::string_view bytes, const std::string& file_name) {
    const vtkSmartPointer<vtkPointSet> data = detail::read_points(bytes, file_name);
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

ParticleTable read_any(std::string_view bytes, const std::string& file_name) {
    const std::string extension = detail::extension_of(file_name);
    if (detail::without_preamble(bytes).empty()) {
        throw InputError(file_name + ": the file is empty");
    }
    if (extension == ".csv") {
        return read_csv(bytes, file_name);
    }
    if (extension == ".vtu" || extension == ".vtp" || extension == ".vtk") {
        return read_vtk(bytes, file_name);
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
