#include <krene/app/view/window/mouse.hpp>

#include <imgui.h>

#include <limits>

namespace krene::app {
namespace {

/// Finds the nearest thing along a ray.
class Picker {
public:
    Picker(const Viewpoint& viewpoint, const Pixel& pixel)
        : viewpoint_(viewpoint), pixel_(pixel), ray_(viewpoint.ray(pixel)) {}

    [[nodiscard]] const std::optional<Drag>& found() const { return found_; }

    /// A ball is hit from at least eight pixels off.
    void try_balls(Drag::Kind kind, const Frame& frame, double radius) {
        const Ray beside = viewpoint_.ray(pixel_ + Pixel(8, 0));
        for (std::size_t i = 0; i < rows_of(frame.points); ++i) {
            const Point center = point_of(row_of(frame.points, i));
            const double depth = ray_.direction().dot(center - ray_.origin());
            const double off = ray_.distance(center);
            if (off < radius || off < (beside.pointAt(depth) - ray_.pointAt(depth)).norm()) {
                offer(kind, frame.fields.empty() ? 0 : row_of(frame.fields[0], i)[0], depth + off, depth);
            }
        }
    }

    /// The frame's first field is the number of the solid. One is taken from `lead` before where it is.
    void try_triangles(Drag::Kind kind, const Frame& frame, double lead) {
        for (std::size_t k = 0; frame.cells && k < frame.cells->corners.size(); k += 3) {
            const auto corner = [&](int c) { return point_of(row_of(frame.points, frame.cells->corners[k + c])); };
            Eigen::Matrix3d sides;
            sides << corner(1) - corner(0), corner(2) - corner(0), -ray_.direction();
            const Point hit = sides.inverse() * (ray_.origin() - corner(0));
            if (hit[0] >= 0 && hit[1] >= 0 && hit[0] + hit[1] <= 1) {
                offer(kind, row_of(frame.fields[0], frame.cells->corners[k])[0], hit[2] - lead, hit[2]);
            }
        }
    }

private:
    void offer(Drag::Kind kind, double number, double rank, double depth) {
        if (depth > 0 && rank < best_) {
            best_ = rank;
            found_ = {kind, static_cast<std::int64_t>(number), triple_of(ray_.pointAt(depth))};
        }
    }

    const Viewpoint& viewpoint_;
    Pixel pixel_;
    Ray ray_;
    double best_ = std::numeric_limits<double>::infinity();
    std::optional<Drag> found_;
};

std::optional<Drag> pick(const Picture& picture, const Viewpoint& viewpoint, const Pixel& pixel) {
    Picker picker(viewpoint, pixel);
    const double size = size_of(picture).norm();
    if (const auto& target = picture.target) {
        picker.try_balls(Drag::Kind::target, {0, {"points", 3, std::vector(target->begin(), target->end())}, {}},
                         0.02 * size);
    }
    if (picker.found() || picture.layers.empty()) {
        return picker.found();
    }
    const Look matter = picture.layers[0].look;
    for (const Layer& layer : picture.layers) {
        if (layer.look <= Look::birds) {
            picker.try_balls(matter == Look::birds ? Drag::Kind::boid : Drag::Kind::fluid, layer.frame,
                             picture.grain / 2);
        } else if (layer.look == Look::bodies) {
            // A board comes before the fluid on it, and a tank after the fluid in it.
            picker.try_triangles(Drag::Kind::body, layer.frame, picture.has_hollow_body ? -size : 2 * picture.grain);
        } else if (layer.look == Look::obstacles && matter == Look::birds) {
            picker.try_triangles(Drag::Kind::obstacle, layer.frame, size);
        }
    }
    if (!picker.found() && matter == Look::particles && picture.dimensions == 2) { // A sweep may start in the air.
        return Drag{Drag::Kind::fluid, 0, triple_of(viewpoint.beside(origin_of(picture), pixel))};
    }
    return picker.found();
}

} // namespace

void Mouse::update(const Picture& picture, Viewpoint& viewpoint, Desk& desk) {
    const ImGuiIO& io = ImGui::GetIO();
    const Pixel scale(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
    const Pixel pixel = Pixel(io.MousePos.x, io.MousePos.y).cwiseProduct(scale);
    const Pixel moved = Pixel(io.MouseDelta.x, io.MouseDelta.y).cwiseProduct(scale);
    const bool is_free = !io.WantCaptureMouse && ImGui::IsMousePosValid();
    if (is_free && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        has_moved_ = false;
        drag_ = pick(picture, viewpoint, pixel);
        if (drag_) {
            drag_->to = drag_->from;
            drag_->serial = ++drags_;
            picked_ = drag_->kind == Drag::Kind::boid ? drag_->number : picked_;
        }
    }
    if (drag_) {
        if (is_free) {
            drag_->to = triple_of(viewpoint.beside(point_of(drag_->from), pixel));
        }
        drag_->is_held = io.MouseDown[ImGuiMouseButton_Left];
        has_moved_ = has_moved_ || ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3);
        if (has_moved_) { // A click only picks.
            desk.wish([&](Wishes& wishes) { wishes.drag = drag_; });
        }
        drag_ = drag_->is_held ? drag_ : std::nullopt;
    } else if (is_free && (io.MouseDown[ImGuiMouseButton_Middle] || (io.KeyShift && ImGui::IsAnyMouseDown()))) {
        viewpoint.pan(moved);
    } else if (is_free && ImGui::IsAnyMouseDown()) {
        viewpoint.orbit(moved);
    }
    if (is_free && io.MouseWheel != 0) {
        viewpoint.zoom(std::pow(1.15, io.MouseWheel));
    }
}

} // namespace krene::app
