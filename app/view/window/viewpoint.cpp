#include <krene/app/view/window/viewpoint.hpp>

#include <vtkCamera.h>
#include <vtkMatrix4x4.h>

namespace krene::app {
namespace {

/// Of half the angle of view, which is 30 degrees.
constexpr double tangent = 0.268;

} // namespace

void Viewpoint::frame(const Picture& picture) {
    const Point size = size_of(picture);
    is_flat_ = picture.dimensions == 2;
    origin_ = origin_of(picture);
    focus_ = origin_ + size / 2;
    size_ = size.norm();
    up_ = Point::Unit(picture.up);
    const Point front = picture.up == 2 ? Point(-Point::UnitY()) : Point::UnitZ();
    back_ = is_flat_ ? front : (front + 0.35 * up_.cross(front) + 0.4 * up_).normalized();

    // Far enough back for every corner to be in view.
    const Point right = up_.cross(back_).normalized();
    distance_ = 0;
    for (int k = 0; k < 8; ++k) {
        const Point corner = Eigen::AlignedBox3d(-size / 2, size / 2).corner(Eigen::AlignedBox3d::CornerType(k));
        const double reach = std::max(std::abs(corner.dot(right)) / renderer_.GetTiledAspectRatio(),
                                      std::abs(corner.dot(back_.cross(right))));
        distance_ = std::max(distance_, 1.05 * reach / tangent + corner.dot(back_));
    }
    apply();
}

void Viewpoint::orbit(const Pixel& by) {
    if (is_flat_) {
        return pan(by);
    }
    const double tilt = std::acos(back_.dot(up_));
    const Eigen::AngleAxisd nod(std::clamp(tilt - 0.006 * by[1], 0.05, 3.09) - tilt, up_.cross(back_).normalized());
    back_ = (Eigen::AngleAxisd(-0.006 * by[0], up_) * nod * back_).normalized();
    apply();
}

void Viewpoint::pan(const Pixel& by) {
    const Point right = up_.cross(back_).normalized();
    center_on(focus_ + 2 * tangent * distance_ / renderer_.GetSize()[1] * (by[1] * back_.cross(right) - by[0] * right));
}

void Viewpoint::zoom(double factor) {
    distance_ = std::clamp(distance_ / factor, 1e-4 * size_, 1e3 * size_);
    apply();
}

void Viewpoint::approach(double distance) {
    zoom(std::max(distance_ / distance, 1.0));
}

void Viewpoint::center_on(const Point& place) {
    focus_ = place;
    apply();
}

void Viewpoint::apply() {
    vtkCamera& camera = *renderer_.GetActiveCamera();
    const double away = is_flat_ ? size_ : distance_;
    const Point focus = focus_ - origin_;
    const Point eye = focus + away * back_;
    camera.SetParallelProjection(is_flat_ ? 1 : 0);
    camera.SetParallelScale(tangent * distance_);
    camera.SetFocalPoint(focus.data());
    camera.SetPosition(eye.data());
    camera.SetViewUp(up_.data());
    camera.SetClippingRange(0.02 * away, away + 4 * size_);
}

Eigen::Projective3d Viewpoint::projection() const {
    const int* size = renderer_.GetSize();
    const vtkMatrix4x4* to_view =
        renderer_.GetActiveCamera()->GetCompositeProjectionTransformMatrix(renderer_.GetTiledAspectRatio(), -1, 1);
    return Eigen::Scaling(size[0] / 2.0, -size[1] / 2.0, 1.0) * Eigen::Translation3d(1, -1, 0) *
           Eigen::Projective3d(Eigen::Matrix4d(to_view->GetData()).transpose()) * Eigen::Translation3d(-origin_);
}

Ray Viewpoint::ray(const Pixel& pixel) const {
    const Eigen::Projective3d to_scene = (projection() * Eigen::Translation3d(origin_)).inverse();
    const auto at_depth = [&](double depth) -> Point {
        return origin_ + (to_scene * Eigen::Vector4d(pixel[0], pixel[1], depth, 1)).hnormalized();
    };
    return Ray::Through(at_depth(-1), at_depth(1));
}

Point Viewpoint::beside(const Point& place, const Pixel& pixel) const {
    return ray(pixel).intersectionPoint(Eigen::Hyperplane<double, 3>(back_, place));
}

} // namespace krene::app
