#include <krene/core/io/vtu.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/file.hpp>

#include <fmt/format.h>

#include <vtkBase64OutputStream.h>
#include <vtkBase64Utilities.h>
#include <vtkCellArray.h>
#include <vtkCommand.h>
#include <vtkExecutive.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkTypeInt32Array.h>
#include <vtkTypeTraits.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersion.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <system_error>
#include <utility>

namespace krene::io {
namespace {

/// VTK's own encoder calls the stream once for every three bytes, which is most of the cost of a frame.
class BlockEncoder : public vtkBase64OutputStream {
public:
    static BlockEncoder* New() { VTK_STANDARD_NEW_BODY(BlockEncoder); } // NOLINT(*-naming)

    int Write(const void* data, std::size_t length) override {
        // The base class keeps the bytes that straddle two calls.
        const auto* bytes = static_cast<const unsigned char*>(data);
        std::size_t done = std::min<std::size_t>((3 - BufferLength) % 3, length);
        vtkBase64OutputStream::Write(bytes, done);
        while (length - done >= 3) {
            const std::size_t triplets = std::min((length - done) / 3, text_.size() / 4);
            vtkBase64Utilities::Encode(bytes + done, 3 * triplets, text_.data());
            WriteStream(reinterpret_cast<const char*>(text_.data()), 4 * triplets);
            done += 3 * triplets;
        }
        vtkBase64OutputStream::Write(bytes + done, length - done);
        return Stream->fail() ? 0 : 1;
    }

private:
    std::array<unsigned char, 1 << 16> text_{};
};

/// Has `array` refer to `count` values that stay ours. The writer only reads them.
template <class Value>
void lend(vtkDataArray& array, const Value* values, std::size_t count) {
    array.SetVoidArray(const_cast<Value*>(values), static_cast<vtkIdType>(count), 1);
}

vtkSmartPointer<vtkDataArray> view_of(const FrameField& field) {
    return std::visit(
        [&]<class Value>(const std::vector<Value>& values) {
            auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkTypeTraits<Value>::VTKTypeID()));
            array->SetName(field.name.c_str());
            array->SetNumberOfComponents(field.components);
            lend(*array, values.data(), values.size());
            return array;
        },
        field.values);
}

vtkSmartPointer<vtkUnstructuredGrid> grid_of(const FrameCells& cells) {
    const vtkNew<vtkTypeInt32Array> connectivity;
    lend(*connectivity, cells.corners.data(), cells.corners.size());
    const vtkNew<vtkCellArray> array;
    array->SetData(static_cast<vtkIdType>(cells.kind), connectivity);
    auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
    using enum FrameCells::Kind;
    const std::map<FrameCells::Kind, int> types{{line, VTK_LINE},
                                                {triangle, VTK_TRIANGLE},
                                                {tetrahedron, VTK_TETRA},
                                                {quadratic_triangle, VTK_QUADRATIC_TRIANGLE},
                                                {quadratic_tetrahedron, VTK_QUADRATIC_TETRA}};
    grid->SetCells(types.at(cells.kind), array);
    return grid;
}

struct Vertices {
    // Cell i starts at offset i and holds point i, so one sequence is both the offsets and the connectivity.
    std::vector<vtkTypeInt32> sequence;
    vtkNew<vtkUnstructuredGrid> grid;

    explicit Vertices(vtkIdType count) : sequence(count + 1) {
        std::iota(sequence.begin(), sequence.end(), 0);
        const vtkNew<vtkTypeInt32Array> offsets;
        const vtkNew<vtkTypeInt32Array> connectivity;
        lend(*offsets, sequence.data(), count + 1);
        lend(*connectivity, sequence.data(), count);
        const vtkNew<vtkCellArray> cells;
        cells->SetData(offsets, connectivity);
        grid->SetCells(VTK_VERTEX, cells);
    }
};

} // namespace

class VtuWriter::Encoder : public vtkXMLUnstructuredGridWriter {
public:
    static Encoder* New() { VTK_STANDARD_NEW_BODY(Encoder); } // NOLINT(*-naming)

    Encoder() {
        SetDataModeToBinary(); // ParaView 5.11 cannot parse the default, appended mode.
        SetHeaderTypeToUInt64();
        SetCompressorTypeToNone(); // Mantissas hardly compress, and the solver wants the processor.

        vtkOutputStream* encoder = BlockEncoder::New();
        vtkXMLWriter::SetDataStream(encoder);
        encoder->Delete();

        // An observed error is not printed. The caller reports it.
        vtkObject::AddObserver(vtkCommand::ErrorEvent, this, &Encoder::ignore);
        GetExecutive()->AddObserver(vtkCommand::ErrorEvent, this, &Encoder::ignore);
    }

    /// The text, which is empty if it went to `path` instead. Nothing unless all was written.
    std::optional<std::string> encode(const Frame& frame, const std::filesystem::path* path) {
        SetInputData(grid_for(frame));
        SetWriteToOutputString(path == nullptr);
        SetFileName(path != nullptr ? path->c_str() : nullptr);
        wrote_everything_ = false;
        errno = 0;
        Write();
        return wrote_everything_ ? std::optional(std::exchange(OutputString, {})) : std::nullopt;
    }

protected:
    /// Without the array's range, which readers work out anyway, and which is half the cost of a small frame.
    void WriteArrayInline(vtkAbstractArray* array, vtkIndent indent, const char* name, int with_count) override {
        WriteArrayHeader(array, indent, name, with_count, 0);
        *Stream << ">\n";
        WriteInlineData(array, indent.GetNextIndent());
        WriteArrayFooter(*Stream, indent, array, 0);
    }

    /// VTK's own verdict misses a disk that fills up during the last bytes.
    int EndFile() override {
        vtkXMLUnstructuredGridWriter::EndFile();
        if (auto* file = dynamic_cast<std::ofstream*>(Stream)) {
            file->close();
        }
        wrote_everything_ = !Stream->fail();
        return wrote_everything_ ? 1 : 0;
    }

    /// Only the appended mode has these arrays, but on a full disk VTK 9.1 frees their uninitialised pointers.
    void DeletePositionArrays() override {}

private:
    vtkSmartPointer<vtkUnstructuredGrid> grid_for(const Frame& frame) {
        const vtkNew<vtkPoints> points;
        points->SetData(view_of(frame.points));
        const vtkIdType count = points->GetNumberOfPoints();
        if (count >= std::numeric_limits<vtkTypeInt32>::max()) {
            throw RunError("one rank's part of a frame must hold fewer than 2^31 points");
        }
        if (!frame.cells && (!vertices_ || vertices_->grid->GetNumberOfCells() != count)) {
            SetInputData(nullptr); // So that two never coexist.
            vertices_.emplace(count);
        }
        auto grid = frame.cells ? grid_of(*frame.cells) : vtkSmartPointer<vtkUnstructuredGrid>(vertices_->grid);
        grid->SetPoints(points);
        grid->GetPointData()->Initialize();
        for (const FrameField& field : frame.fields) {
            grid->GetPointData()->AddArray(view_of(field));
        }
        return grid;
    }

    void ignore() {}

    std::optional<Vertices> vertices_;
    bool wrote_everything_ = false;
};

VtuWriter::VtuWriter() : encoder_(Encoder::New()) {}

VtuWriter::~VtuWriter() {
    encoder_->Delete();
}

void VtuWriter::write(const Frame& frame, const std::filesystem::path& path) {
    replace(path, [&](const std::filesystem::path& draft) {
        if (!encoder_->encode(frame, &draft)) {
            const std::string cause = std::generic_category().message(errno);
            std::exchange(encoder_, Encoder::New())->Delete(); // VTK's writer does not recover from a failure.
            fail_to_write(path, cause);
        }
    });
}

std::string VtuWriter::to_text(const Frame& frame) {
    std::optional<std::string> text = encoder_->encode(frame, nullptr);
    if (!text) {
        throw std::bad_alloc();
    }
    return std::move(*text);
}

std::string index_of_parts(const Frame& frame, const std::vector<std::string>& files) {
    const auto declare = [](const FrameField& field) {
        return fmt::format("      <PDataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                           std::array{"Float32", "Float64", "Int64"}.at(field.values.index()), field.name,
                           field.components);
    };
    std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"PUnstructuredGrid\" version=\"1.0\">\n"
                       "  <PUnstructuredGrid GhostLevel=\"0\">\n    <PPointData>\n";
    for (const FrameField& field : frame.fields) {
        text += declare(field);
    }
    text += "    </PPointData>\n    <PPoints>\n" + declare(frame.points) + "    </PPoints>\n";
    for (const std::string& file : files) {
        text += fmt::format("    <Piece Source=\"{}\"/>\n", file);
    }
    return text + "  </PUnstructuredGrid>\n</VTKFile>\n";
}

std::int64_t vtu_bytes(std::int64_t particles, std::int64_t frame_bytes) {
    constexpr std::int64_t cell_bytes = 9;
    constexpr std::int64_t markup_bytes = 2000;
    return markup_bytes + ((frame_bytes + cell_bytes * particles) * 4 / 3);
}

std::string vtk_version() {
    return vtkVersion::GetVTKVersion();
}

} // namespace krene::io
