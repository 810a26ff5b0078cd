#include <krene/tests/core/io/files.hpp>

#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace krene::test {
namespace {

void require(bool satisfied, const fs::path& path, const std::string& fault) {
    if (!satisfied) {
        throw std::runtime_error(path.string() + ": " + fault);
    }
}

template <class Value>
std::vector<Value> values_of(vtkDataArray& array) {
    const auto* first = static_cast<const Value*>(array.GetVoidPointer(0));
    return {first, first + array.GetNumberOfValues()};
}

FrameField field_of(vtkDataArray& array) {
    FrameField field{.name = array.GetName(), .components = array.GetNumberOfComponents(), .values = {}};
    if (array.GetDataType() == VTK_FLOAT) {
        field.values = values_of<float>(array);
    } else if (array.GetDataType() == VTK_DOUBLE) {
        field.values = values_of<double>(array);
    } else {
        field.values = values_of<std::int64_t>(array);
    }
    return field;
}

/// None if each point is a vertex.
std::optional<FrameCells> cells_of(vtkUnstructuredGrid& grid, const fs::path& path) {
    const int type = grid.GetNumberOfCells() > 0 ? grid.GetCellType(0) : VTK_VERTEX;
    FrameCells cells;
    const vtkNew<vtkIdList> points;
    for (vtkIdType i = 0; i < grid.GetNumberOfCells(); ++i) {
        grid.GetCellPoints(i, points);
        cells.corners.insert(cells.corners.end(), points->begin(), points->end());
        if (grid.GetCellType(i) != type) {
            require(false, path, "mixes kinds of cell");
        }
    }
    if (type != VTK_VERTEX) {
        cells.kind = static_cast<FrameCells::Kind>(grid.GetCell(0)->GetNumberOfPoints());
        return cells;
    }
    std::vector<std::int32_t> own(grid.GetNumberOfPoints());
    std::iota(own.begin(), own.end(), 0);
    require(grid.GetNumberOfCells() == grid.GetNumberOfPoints() && cells.corners == own, path,
            "lacks a vertex for each particle");
    return std::nullopt;
}

} // namespace

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "krene-test-XXXXXX";
    require(mkdtemp(name.data()) != nullptr, name, "cannot be created");
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

FileSizeLimit::FileSizeLimit(std::size_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{.rlim_cur = bytes, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
}

FileSizeLimit::~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, SIG_DFL);
}

std::string read_text(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

void write_text(const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
}

std::map<std::string, std::string> contents_of(const fs::path& folder) {
    std::map<std::string, std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            contents[entry.path().lexically_relative(folder)] = read_text(entry);
        }
    }
    return contents;
}

std::vector<std::vector<double>> read_rows(const fs::path& csv) {
    require(read_text(csv).ends_with('\n'), csv, "ends within a row");
    std::ifstream stream(csv);
    std::string line;
    std::getline(stream, line);
    std::vector<std::vector<double>> rows;
    while (std::getline(stream, line)) {
        std::vector<double>& row = rows.emplace_back();
        std::istringstream cells(line);
        for (std::string cell; std::getline(cells, cell, ',');) {
            row.push_back(std::stod(cell));
        }
    }
    return rows;
}

std::vector<ListedFile> read_collection(const fs::path& pvd) {
    std::istringstream text(read_text(pvd));
    const vtkNew<vtkXMLDataParser> parser;
    parser->SetStream(&text);
    require(parser->Parse() != 0, pvd, "is not valid XML");
    vtkXMLDataElement* collection = parser->GetRootElement()->FindNestedElementWithName("Collection");
    std::vector<ListedFile> files;
    for (int i = 0; i < collection->GetNumberOfNestedElements(); ++i) {
        vtkXMLDataElement* entry = collection->GetNestedElement(i);
        files.push_back({.time = std::stod(entry->GetAttribute("timestep")), .file = entry->GetAttribute("file")});
    }
    return files;
}

Frame read_vtu(const fs::path& path) {
    require(read_text(path).ends_with("</VTKFile>\n"), path, "is cut short");
    const vtkNew<vtkXMLGenericDataObjectReader> reader;
    reader->SetFileName(path.c_str());
    reader->Update();
    vtkUnstructuredGrid& grid = *reader->GetUnstructuredGridOutput();

    Frame frame;
    frame.cells = cells_of(grid, path);
    frame.points = field_of(*grid.GetPoints()->GetData());
    for (int i = 0; i < grid.GetPointData()->GetNumberOfArrays(); ++i) {
        frame.fields.push_back(field_of(*grid.GetPointData()->GetArray(i)));
    }
    return frame;
}

std::vector<Frame> read_series(const fs::path& pvd) {
    std::vector<Frame> frames;
    for (const auto& [time, file] : read_collection(pvd)) {
        frames.emplace_back(read_vtu(pvd.parent_path() / file)).time = time;
    }
    return frames;
}

} // namespace krene::test
