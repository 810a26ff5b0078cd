#pragma once

#include <krene/app/input_files.hpp>
#include <krene/reduced/model.hpp>

namespace krene::app {

/// The bytes of model.h5, which docs/reduction.md describes.
std::string to_hdf5(const reduced::Model& model, const elastic::Problem& problem);

/// Throws InputError, with the file's name, unless it is whole and of the problem's mesh.
reduced::Model load_reduced_model(const InputFile& file, const elastic::Problem& problem);

} // namespace krene::app
