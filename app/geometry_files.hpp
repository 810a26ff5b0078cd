#pragma once

#include <krene/app/input_files.hpp>
#include <krene/app/scene/document.hpp>
#include <krene/physics/fluid/definition.hpp>

namespace krene::app {

/// Reads the meshes and particles that a scene names, and points it at their copies. Throws InputError with the key.
struct GeometryFiles {
    const Document& document;
    InputFiles& inputs;

    void load(const std::string& owner, Shape& shape) const;
    void load(FluidStage& stage) const;

    template <class Item>
    void load(std::string_view table, std::vector<Item>& items) const {
        for (std::size_t k = 0; k < items.size(); ++k) {
            load(indexed_key(table, k), items[k].shape);
        }
    }
};

} // namespace krene::app
