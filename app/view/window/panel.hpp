#pragma once

#include <krene/app/view/desk.hpp>
#include <krene/app/view/window/palette.hpp>

namespace krene::app {

/// The controls beside the canvas. They follow from the status, and so serve any model.
class Panel {
public:
    static constexpr int width = 330;

    /// What concerns the window alone.
    struct Choices {
        bool films = false;
        bool follows = false;
        bool frame_view = false; ///< These three are for this frame.
        bool save_picture = false;
        bool recolor = false;
    };

    /// Once in each of Dear ImGui's frames.
    void update(const Picture& picture, Palette& palette, std::optional<std::int64_t> picked, Desk& desk);

    Choices choices;
    std::string notice;
    Landmarks landmarks;

private:
    bool marked(const std::string& label, bool is_used);
    bool button(const std::string& label);
    void transport(const Status& status, Wishes& wishes);
    void appearance(const Picture& picture, const Status& status, Palette& palette, Wishes& wishes);
    void sliders(const Status& status, Wishes& wishes);

    std::map<std::size_t, double> held_; ///< The value of the slider in hand, which the simulation may not have yet.
};

} // namespace krene::app
