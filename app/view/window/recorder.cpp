#include <krene/app/view/window/recorder.hpp>

#include <krene/app/view/screen.hpp>
#include <krene/core/error.hpp>

#include <vtkPNGWriter.h>

#include <cerrno>
#include <cstring>

namespace krene::app {
namespace {

void require_written(vtkAlgorithm& writer, const std::filesystem::path& path) {
    if (writer.GetErrorCode() != 0) {
        throw RunError("cannot write " + path.string() + ": " + std::strerror(errno));
    }
}

} // namespace

void save_picture(vtkImageData& image, const std::filesystem::path& path) {
    const vtkNew<vtkPNGWriter> writer;
    writer->SetFileName(path.c_str());
    writer->SetInputData(&image);
    writer->Write();
    require_written(*writer, path);
}

Film::~Film() {
    if (pixels_ > 0) {
        writer_->End();
    }
}

void Film::add(vtkImageData& image) {
    if (pixels_ > 0 && pixels_ != image.GetNumberOfPoints()) {
        throw RunError("the film has ended, since the window changed its size");
    }
    writer_->SetInputData(&image);
    if (pixels_ == 0) {
        writer_->SetFileName(path_.c_str());
        writer_->SetRate(film_rate);
        writer_->Start();
    }
    writer_->Write();
    require_written(*writer_, path_);
    pixels_ = image.GetNumberOfPoints();
}

} // namespace krene::app
