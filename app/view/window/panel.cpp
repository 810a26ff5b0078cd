#include <krene/app/view/window/panel.hpp>

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

namespace krene::app {
namespace {

void say(const std::string& text) {
    ImGui::TextWrapped("%s", text.c_str());
}

/// A logarithmic one works in units of its low end, since Dear ImGui's knows nothing below a thousandth.
bool slider(Knob& knob) {
    const double unit = knob.is_logarithmic ? knob.low : 1;
    const double low = knob.low / unit;
    const double high = knob.high / unit;
    double scaled = knob.value / unit;
    const int flags = ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput |
                      (knob.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    const bool is_moved = ImGui::SliderScalar(("##" + knob.label()).c_str(), ImGuiDataType_Double, &scaled, &low, &high,
                                              fmt::format("{:.4g}", knob.value).c_str(), flags);
    knob.value = is_moved ? std::clamp(scaled * unit, knob.low, knob.high) : knob.value;
    return is_moved;
}

bool is_pressed(int key) {
    return ImGui::IsKeyPressed(key, key == GLFW_KEY_RIGHT);
}

} // namespace

bool Panel::marked(const std::string& label, bool is_used) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    landmarks.widgets[label] = {{{low.x, low.y}, {high.x, high.y}}};
    return is_used;
}

bool Panel::button(const std::string& label) {
    const bool is_used = marked(label, ImGui::Button(label.c_str(), {73, 0}));
    ImGui::SameLine();
    return is_used;
}

void Panel::transport(const Status& status, Wishes& wishes) {
    Requests& requests = wishes.requests;
    wishes.paused ^= button(wishes.paused ? "Play" : "Pause") || is_pressed(GLFW_KEY_SPACE);
    if (button("Step") || is_pressed(GLFW_KEY_RIGHT)) {
        wishes.paused = true;
        requests.steps = 1;
    }
    requests.reset |= button("Reset") || is_pressed(GLFW_KEY_R);
    requests.restore_defaults |= button("Defaults");
    ImGui::NewLine();
    if (requests.reset || requests.restore_defaults) {
        wishes.taps_open.reset();
    }
    choices.save_picture = button("Picture");
    choices.films ^= button(choices.films ? "End film" : "Film");
    requests.save_scene |= button("Scene");
    choices.frame_view = button("Fit view") || is_pressed(GLFW_KEY_F);
    ImGui::NewLine();

    say(fmt::format("{:.3f} s, {} points", status.time, status.particles));
    say(fmt::format("{:.0f} frames/s, {:.0f} drawn/s", status.frames_per_second, ImGui::GetIO().Framerate));
    say(fmt::format("{:.0f} steps/s, {:.2f} x real time", status.steps_per_second, status.pace));
    Knob pace{"pace", -1, 0.02, 10, true, wishes.pace};
    marked("pace", slider(pace));
    wishes.pace = pace.value;
    ImGui::SameLine();
    say("pace");
}

void Panel::appearance(const Picture& picture, const Status& status, Palette& palette, Wishes& wishes) {
    choices.recolor = false;
    if (marked("colour", ImGui::BeginCombo("##colour", palette.field().c_str()))) {
        for (const std::string& name : Palette::choices(picture)) {
            if (marked(name, ImGui::Selectable(name.c_str(), name == palette.field()))) {
                palette.choose(name);
                choices.recolor = true;
            }
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    say(fmt::format("{:.3g} to {:.3g}", palette.range()[0], palette.range()[1]));
    const auto toggle = [&](const char* label, const std::optional<bool>& now, std::optional<bool>& wish) {
        if (bool value = wish.value_or(now.value_or(false)); now && marked(label, ImGui::Checkbox(label, &value))) {
            wish = value;
        }
    };
    toggle("Smooth surface", status.surface, wishes.surface);
    toggle("Taps open", status.taps_open, wishes.taps_open);
    if (int number = wishes.mode + 1; status.modes > 0) {
        marked("mode", ImGui::SliderInt("##mode", &number, 1, status.modes));
        wishes.mode = number - 1;
        ImGui::SameLine();
        say("mode");
    }
}

void Panel::sliders(const Status& status, Wishes& wishes) {
    const std::map<std::size_t, double> held = std::exchange(held_, {});
    std::string table;
    for (std::size_t k = 0; k < status.knobs.size(); ++k) {
        Knob knob = status.knobs[k];
        const std::string label = knob.label();
        const std::size_t dot = label.find('.');
        if (table != label.substr(0, dot)) {
            table = label.substr(0, dot);
            ImGui::TextDisabled("%s", table.c_str());
        }
        knob.value = held.contains(k) ? held.at(k) : knob.value;
        if (marked(label, slider(knob))) {
            wishes.requests.knobs[k] = knob.value;
        }
        if (ImGui::IsItemActive()) {
            held_[k] = knob.value;
        }
        ImGui::SameLine();
        say(label.substr(dot + 1));
    }
}

void Panel::update(const Picture& picture, Palette& palette, std::optional<std::int64_t> picked, Desk& desk) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const Status status = desk.status();
    ImGui::SetNextWindowPos({display.x - width, 0});
    ImGui::SetNextWindowSize({width, display.y});
    ImGui::Begin("Krene", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PushItemWidth(150);
    landmarks.widgets.clear();
    say(status.title);
    desk.wish([&](Wishes& wishes) {
        transport(status, wishes);
        ImGui::Separator();
        appearance(picture, status, palette, wishes);
        if (picked) {
            marked("Follow",
                   ImGui::Checkbox(fmt::format("Follow boid {}###follow", *picked).c_str(), &choices.follows));
        }
        ImGui::Separator();
        sliders(status, wishes);
    });
    ImGui::PopItemWidth();
    ImGui::End();

    const std::string message = status.has_failed ? status.message + ". Press Reset, or Defaults." : status.message;
    float top = 12;
    for (const std::string& text : {message, notice}) {
        const float wrap = display.x - width - 24;
        ImGui::GetBackgroundDrawList()->AddText(nullptr, 0, {12, top}, IM_COL32(255, 205, 120, 255), text.c_str(),
                                                nullptr, wrap);
        top += text.empty() ? 0 : ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap).y;
    }
}

} // namespace krene::app
