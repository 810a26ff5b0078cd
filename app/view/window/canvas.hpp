#pragma once

#include <krene/app/view/window/palette.hpp>
#include <krene/app/view/window/shapes.hpp>
#include <krene/app/view/window/viewpoint.hpp>

#include <vtkActor.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkTextActor.h>

namespace krene::app {

/// Pictures as VTK draws them, into whichever OpenGL context is current.
class Canvas {
public:
    Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    void resize(int width, int height);

    /// The first picture also frames the view.
    void show(const Picture& picture);
    void render();

    /// What was last rendered.
    [[nodiscard]] vtkSmartPointer<vtkImageData> pixels();

    [[nodiscard]] Viewpoint& viewpoint() { return viewpoint_; }
    [[nodiscard]] Palette& palette() { return palette_; }

private:
    struct Sprite {
        vtkSmartPointer<vtkActor> actor;
        vtkSmartPointer<vtkTextActor> label;
    };

    vtkSmartPointer<vtkActor> add_actor(const Triple& color);
    vtkSmartPointer<vtkActor> add_balls(const Triple& color, double radius, bool is_flat);
    Sprite add_sprite(const Picture& picture, Look look);
    void add_walls(const Picture& picture);
    void build(const Picture& picture);

    vtkNew<vtkGenericOpenGLRenderWindow> window_;
    vtkNew<vtkRenderer> renderer_;
    Viewpoint viewpoint_{*renderer_};
    Palette palette_;
    std::vector<Sprite> sprites_; ///< By layer.
    vtkSmartPointer<vtkActor> target_;
    vtkSmartPointer<vtkActor> metaballs_;
    vtkNew<vtkImageData> metaball_field_;
};

} // namespace krene::app
