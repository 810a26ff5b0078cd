#include <krene/app/view/screen.hpp>

#include <krene/app/view/window/canvas.hpp>
#include <krene/app/view/window/mouse.hpp>
#include <krene/app/view/window/panel.hpp>
#include <krene/app/view/window/recorder.hpp>
#include <krene/core/error.hpp>

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

namespace krene::app {
namespace {

namespace fs = std::filesystem;

constexpr int canvas_width = 1120;
constexpr int canvas_height = 720;

/// Makes a window's context this thread's, for as long as it lives.
struct Context {
    explicit Context(GLFWwindow* window) { glfwMakeContextCurrent(window); }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() { glfwMakeContextCurrent(nullptr); }
};

/// The window while someone uses it.
class Sitting {
public:
    Sitting(GLFWwindow* window, Desk& desk, const Screen::NewFile& new_file)
        : window_(window), desk_(desk), new_file_(new_file) {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui::GetStyle().FrameRounding = ImGui::GetStyle().GrabRounding = 3;
        ImGui::GetStyle().Colors[ImGuiCol_WindowBg] = {0.08F, 0.09F, 0.12F, 1};
        ImGui_ImplGlfw_InitForOpenGL(window, true);
        ImGui_ImplOpenGL3_Init("#version 150");
        glfwSwapInterval(1);
        glfwShowWindow(window);
    }
    Sitting(const Sitting&) = delete;
    Sitting& operator=(const Sitting&) = delete;

    ~Sitting() {
        glfwHideWindow(window_);
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        ImGui::DestroyContext();
    }

    void draw_frame() {
        glfwWaitEventsTimeout(is_idle_ ? 0.015 : 0.001);
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        const ImGuiIO& io = ImGui::GetIO();
        canvas_.resize(static_cast<int>((io.DisplaySize.x - Panel::width) * io.DisplayFramebufferScale.x),
                       static_cast<int>(io.DisplaySize.y * io.DisplayFramebufferScale.y));
        is_idle_ = !desk_.fetch(picture_);
        panel_.update(picture_, canvas_.palette(), mouse_.picked(), desk_);
        if (!picture_.layers.empty()) {
            if (!is_idle_ || panel_.choices.recolor) {
                canvas_.show(picture_);
            }
            mouse_.update(picture_, canvas_.viewpoint(), desk_);
            aim();
        }
        canvas_.render();
        save();
        ImGui::Render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(window_);
        Eigen::Map<Eigen::Matrix4d>(panel_.landmarks.projection.data()) =
            canvas_.viewpoint().projection().matrix().transpose();
        desk_.drawn(panel_.landmarks);
    }

private:
    void aim() {
        Panel::Choices& choices = panel_.choices;
        if (choices.frame_view) {
            choices.follows = false;
            canvas_.viewpoint().frame(picture_);
        }
        if (choices.follows && !followed_) {
            canvas_.viewpoint().approach(30 * picture_.grain);
        }
        followed_ = choices.follows;
        if (const auto place = followed_ ? place_of(picture_.layers[0].frame, mouse_.picked().value()) : std::nullopt) {
            canvas_.viewpoint().center_on(point_of(*place));
        }
    }

    /// A film has one image for each picture.
    void save() {
        try {
            if (panel_.choices.save_picture) {
                const fs::path path = new_file_("picture", ".png");
                save_picture(*canvas_.pixels(), path);
                panel_.notice = "Saved " + path.string();
            }
            if (!panel_.choices.films) {
                film_.reset();
            } else if (!film_) {
                const fs::path path = new_file_("film", ".ogv");
                film_.emplace(path).add(*canvas_.pixels());
                panel_.notice = "The film is " + path.string();
            } else if (!is_idle_) {
                film_->add(*canvas_.pixels());
            }
        } catch (const std::exception& error) {
            panel_.choices.films = false;
            panel_.notice = error.what();
        }
    }

    GLFWwindow* window_;
    Desk& desk_;
    const Screen::NewFile& new_file_;
    Canvas canvas_;
    Panel panel_;
    Mouse mouse_;
    Picture picture_;
    std::optional<Film> film_;
    bool is_idle_ = true;
    bool followed_ = false;
};

class Window final : public Screen {
public:
    explicit Window(const char* title) {
        if (glfwInit() == GLFW_TRUE) {
            glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
            glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
            glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
            window_ = glfwCreateWindow(canvas_width + Panel::width, canvas_height, title, nullptr, nullptr);
        }
        if (const char* cause = nullptr; window_ == nullptr) {
            glfwGetError(&cause);
            throw InputError(
                fmt::format("there is no display with OpenGL 3.2 to open a window on ({}). Use krene run, and open "
                            "its view.py in ParaView. --record also works under xvfb-run",
                            cause != nullptr ? cause : "no cause given"));
        }
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() override { glfwTerminate(); }

    void interact(Desk& desk, const NewFile& new_file) override {
        const Context context(window_);
        Sitting sitting(window_, desk, new_file);
        while (glfwWindowShouldClose(window_) == GLFW_FALSE && !desk.wish([](const Wishes&) {}).quit) {
            sitting.draw_frame();
        }
    }

    void photograph(const Picture& picture, const fs::path& path) override {
        const Context context(window_);
        Canvas canvas;
        save_picture(*drawn(canvas, picture), path);
    }

    void film(const std::function<bool(Picture&)>& next, const fs::path& path) override {
        const Context context(window_);
        Canvas canvas;
        Film reel(path);
        for (Picture picture; next(picture);) {
            reel.add(*drawn(canvas, picture));
        }
    }

private:
    static vtkSmartPointer<vtkImageData> drawn(Canvas& canvas, const Picture& picture) {
        canvas.resize(canvas_width, canvas_height);
        canvas.show(picture);
        canvas.render();
        return canvas.pixels();
    }

    GLFWwindow* window_ = nullptr;
};

} // namespace
} // namespace krene::app

krene::app::Screen* krene_open_screen(const char* title) {
    return new krene::app::Window(title);
}
