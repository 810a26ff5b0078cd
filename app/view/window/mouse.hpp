#pragma once

#include <krene/app/view/window/viewpoint.hpp>

namespace krene::app {

/// What the mouse does over the canvas: it takes hold of what is under it, or else moves the camera.
class Mouse {
public:
    /// Once in each of Dear ImGui's frames.
    void update(const Picture& picture, Viewpoint& viewpoint, Desk& desk);

    /// The boid that was last clicked.
    [[nodiscard]] std::optional<std::int64_t> picked() const { return picked_; }

private:
    std::optional<Drag> drag_;
    bool has_moved_ = false;
    std::optional<std::int64_t> picked_;
    int drags_ = 0;
};

} // namespace krene::app
