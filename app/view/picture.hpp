#pragma once

#include <krene/app/view/backdrop.hpp>
#include <krene/core/geometry/metaballs.hpp>

#include <algorithm>

namespace krene::app {

inline std::size_t rows_of(const FrameField& field) {
    return std::visit([](const auto& values) { return values.size(); }, field.values) / field.components;
}

/// The first three components, or as many as there are.
inline Triple row_of(const FrameField& field, std::size_t row) {
    Triple result{};
    std::visit(
        [&](const auto& values) {
            std::copy_n(&values[row * field.components], std::min(field.components, 3), result.begin());
        },
        field.values);
    return result;
}

/// Of the particle with an id.
inline std::optional<Triple> place_of(const Frame& frame, std::int64_t id) {
    const auto& ids = std::get<std::vector<std::int64_t>>(frame.fields.at(0).values);
    const auto found = std::ranges::find(ids, id);
    return found != ids.end() ? std::optional(row_of(frame.points, found - ids.begin())) : std::nullopt;
}

struct Layer {
    Look look = Look::particles;
    Frame frame{};
    Triple offset{}; ///< From where the frame is to where it is drawn.
    std::string label{};
    Triple label_at{};
};

/// One moment of a show, on the host. Its buffers are used again for later ones.
struct Picture {
    int dimensions = 3;
    int up = 2;
    Box bounds;
    bool has_walls = false;
    bool has_hollow_body = false;
    double grain = 0;
    double time = 0;

    std::vector<Layer> layers;                ///< The first has the fields to colour by.
    std::optional<MetaballField> metaballs{}; ///< A fluid's surface in 2D.
    bool hides_particles = false;
    std::optional<Triple> target{};

    /// Makes the layers these, and keeps the buffers of those that were so before.
    void arrange(const std::vector<Look>& looks) {
        layers.resize(looks.size());
        for (std::size_t k = 0; k < looks.size(); ++k) {
            if (layers[k].look != looks[k]) {
                layers[k] = {looks[k]};
            }
        }
    }
};

} // namespace krene::app
