#pragma once

#include <krene/app/view/point.hpp>

#include <vtkRenderer.h>

namespace krene::app {

using Ray = Eigen::ParametrizedLine<double, 3>;

/// The camera, in the scene's coordinates. It looks straight at a scene in 2D, and turns about the upright in 3D.
class Viewpoint {
public:
    explicit Viewpoint(vtkRenderer& renderer) : renderer_(renderer) {}

    void frame(const Picture& picture);
    void orbit(const Pixel& by);
    void pan(const Pixel& by);
    void zoom(double factor);
    void center_on(const Point& place);

    /// Closer, if it is farther off than that.
    void approach(double distance);

    [[nodiscard]] Ray ray(const Pixel& pixel) const;

    /// The place under a pixel that is as deep as another.
    [[nodiscard]] Point beside(const Point& place, const Pixel& pixel) const;

    /// From the scene to pixels and depth.
    [[nodiscard]] Eigen::Projective3d projection() const;

private:
    void apply();

    vtkRenderer& renderer_;
    bool is_flat_ = false;
    Point origin_ = Point::Zero();
    Point up_ = Point::UnitZ();
    Point focus_ = Point::Zero();
    Point back_ = Point::UnitY(); ///< From the focus to the eye.
    double size_ = 1;
    double distance_ = 1;
};

} // namespace krene::app
