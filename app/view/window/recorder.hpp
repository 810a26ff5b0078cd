#pragma once

#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkOggTheoraWriter.h>

#include <filesystem>

namespace krene::app {

/// Throws RunError.
void save_picture(vtkImageData& image, const std::filesystem::path& path);

/// An Ogg Theora film, which is whole once this is destroyed.
class Film {
public:
    explicit Film(std::filesystem::path path) : path_(std::move(path)) {}
    Film(const Film&) = delete;
    Film& operator=(const Film&) = delete;
    ~Film();

    /// Throws RunError if it cannot be written, or is not of the first image's size.
    void add(vtkImageData& image);

private:
    std::filesystem::path path_;
    vtkNew<vtkOggTheoraWriter> writer_;
    vtkIdType pixels_ = 0;
};

} // namespace krene::app
