#pragma once

#include <krene/app/commands.hpp>
#include <krene/app/view/picture.hpp>

namespace krene::test {

inline app::Options shipped(const std::string& name, std::vector<std::string> overrides = {}) {
    app::Options options;
    options.scene = KRENE_SCENES "/" + name + ".toml";
    options.overrides = std::move(overrides);
    return options;
}

/// Coarse water that lies still under a closed tap and a board.
inline app::Options pond() {
    return shipped("tap_2d", {"viscoelastic.spacing=0.02", "tap[0].schedule=[100]", "time.end=101", "output.interval=1",
                              "sink=[]", "output.surface=false", "fluid=[{box={min=[0, 0], max=[1.2, 0.2]}}]",
                              "body=[{box={min=[0.5, 0.4], max=[0.7, 0.5]}}]"});
}

inline std::vector<Triple> rows_in(const FrameField& field) {
    std::vector<Triple> rows(app::rows_of(field));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = app::row_of(field, i);
    }
    return rows;
}

inline Triple mean_of(const FrameField& field) {
    Triple mean{};
    for (const Triple& row : rows_in(field)) {
        for (int axis = 0; axis < 3; ++axis) {
            mean[axis] += row[axis] / static_cast<double>(app::rows_of(field));
        }
    }
    return mean;
}

inline Frame frame_in(const app::Picture& picture, app::Look look) {
    return std::ranges::find(picture.layers, look, &app::Layer::look)->frame;
}

} // namespace krene::test
