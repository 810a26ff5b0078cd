#pragma once

#include <krene/app/view/desk.hpp>
#include <krene/app/view/tuning.hpp>

namespace krene::app {

/// Turns the mouse's drags into what a model can bear. What is held follows the mouse no faster than the scene's top
/// speed, however it is flung.
class Grip {
public:
    /// Returns whether it has changed the scene, by moving an obstacle or the target.
    bool follow(const std::optional<Drag>& drag, Tuning& tuning);

    /// For the next step. A body that it moves stays moved in the scene.
    Touch touch(Tuning& tuning);

    /// Of the boid that is held.
    void locate(const Picture& picture);

    void let_go() { is_active_ = false; }

private:
    Drag drag_{.serial = -1};
    Triple held_{};
    bool is_active_ = false;
};

} // namespace krene::app
