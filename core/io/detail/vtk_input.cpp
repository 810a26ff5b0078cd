#include <krene/core/io/detail/vtk_input.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/detail/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vtkDataSetReader.h>
#include <vtkLogger.h>
#include <vtkObjectFactory.h>
#include <vtkOutputWindow.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <cmath>
#include <exception>

namespace krene::io::detail {
namespace {

struct Complaint {
    std::string cause;
};

/// Throws VTK's first message. That may leak what was half read, but readers that carry on after an error crash.
class ThrowingWindow : public vtkOutputWindow {
public:
    static ThrowingWindow* New() { VTK_STANDARD_NEW_BODY(ThrowingWindow); } // NOLINT(*-naming)

    /// A message is a line with VTK's source file, and then "class (address): cause".
    void DisplayText(const char* message) override {
        if (std::uncaught_exceptions() == 0) {
            std::string_view text = message;
            text.remove_prefix(text.find('\n') + 1);
            text = text.substr(0, text.find('\n'));
            const std::size_t sender = text.find("): ");
            throw Complaint{std::string(sender == std::string_view::npos ? text : text.substr(sender + 3))};
        }
    }
};

/// Takes all of VTK's messages. An observer on the reader would miss what its parser and its helpers say.
class Interception {
public:
    Interception() {
        vtkOutputWindow::SetInstance(vtkNew<ThrowingWindow>());
        vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    }
    Interception(const Interception&) = delete;
    Interception& operator=(const Interception&) = delete;
    ~Interception() {
        vtkLogger::SetStderrVerbosity(verbosity_);
        vtkOutputWindow::SetInstance(previous_);
    }

private:
    vtkSmartPointer<vtkOutputWindow> previous_ = vtkOutputWindow::GetInstance();
    vtkLogger::Verbosity verbosity_ = vtkLogger::GetCurrentVerbosityCutoff();
};

template <class Reader>
vtkSmartPointer<vtkAlgorithm> xml_reader(std::string_view bytes, const std::string& file_name) {
    // VTK stops parsing where appended data begins, and so would not notice.
    if (bytes.rfind("</VTKFile>") == std::string_view::npos) {
        throw InputError(file_name + ": the file is cut short, or is not VTK's XML: it does not end with </VTKFile>");
    }
    const auto reader = vtkSmartPointer<Reader>::New();
    reader->ReadFromInputStringOn();
    reader->SetInputString(std::string(bytes));
    return reader;
}

vtkSmartPointer<vtkAlgorithm> legacy_reader(std::string_view bytes) {
    const auto reader = vtkSmartPointer<vtkDataSetReader>::New();
    reader->ReadFromInputStringOn();
    reader->SetInputString(std::string(bytes).append("\n")); // VTK takes a number at the very end for a failure.
    reader->ReadAllScalarsOn();
    reader->ReadAllVectorsOn();
    reader->ReadAllFieldsOn();
    return reader;
}

} // namespace

void in_silence(const std::function<void()>& read, const std::string& file_name) {
    const Interception interception;
    try {
        read();
    } catch (const Complaint& complaint) {
        throw InputError(fmt::format("{}: the file is damaged or cut short: {:.200}", file_name, complaint.cause));
    } catch (const std::bad_alloc&) {
        throw InputError(file_name + ": the file declares more data than fits in memory");
    }
}

vtkSmartPointer<vtkPointSet> read_points(std::string_view bytes, const std::string& file_name) {
    const std::string extension = extension_of(file_name);
    bytes = without_preamble(bytes);
    const auto reader = extension == ".vtk"   ? legacy_reader(bytes)
                        : extension == ".vtp" ? xml_reader<vtkXMLPolyDataReader>(bytes, file_name)
                                              : xml_reader<vtkXMLUnstructuredGridReader>(bytes, file_name);
    in_silence([&] { reader->Update(); }, file_name);
    vtkPointSet* data = vtkPointSet::SafeDownCast(reader->GetOutputDataObject(0));
    if (data == nullptr || data->GetNumberOfPoints() == 0) {
        throw InputError(file_name + ": the file lists no points");
    }
    return data;
}

std::vector<Triple> finite_triples(vtkDataArray& array, std::string_view item, const std::string& file_name) {
    if (const int components = array.GetNumberOfComponents(); components != 2 && components != 3) {
        throw InputError(
            fmt::format("{}: expected 2 or 3 components in each {}, found {}", file_name, item, components));
    }
    std::vector<Triple> triples(array.GetNumberOfTuples());
    for (vtkIdType i = 0; i < array.GetNumberOfTuples(); ++i) {
        array.GetTuple(i, triples[i].data());
        if (!std::ranges::all_of(triples[i], [](double x) { return std::isfinite(x); })) {
            throw InputError(fmt::format("{}: {} {} of {} is not finite: ({})", file_name, item, i + 1, triples.size(),
                                         fmt::join(triples[i], ", ")));
        }
    }
    return triples;
}

} // namespace krene::io::detail
