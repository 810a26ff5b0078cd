#include <krene/app/view/backdrop.hpp>

#include <krene/core/geometry/outline.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace krene::app {

void Backdrop::add_knobs(const std::string& key, std::span<const double> numbers) {
    const double length = std::sqrt(std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0));
    if (numbers.size() == 1 && numbers[0] > 0) {
        set_knobs(key, numbers, length / 10, 10 * length);
    } else if (length > 0) {
        set_knobs(key, numbers, -2 * length, 2 * length);
    }
    values[key].assign(numbers.begin(), numbers.end());
}

void Backdrop::set_knobs(const std::string& key, std::span<const double> numbers, double low, double high) {
    std::erase_if(knobs, [&](const Knob& knob) { return knob.key == key; });
    for (int k = 0; k < std::ssize(numbers); ++k) {
        knobs.push_back({key, numbers.size() > 1 ? k : -1, low, high, low > 0, numbers[k]});
    }
    values[key].assign(numbers.begin(), numbers.end());
}

Backdrop::Thing Backdrop::movable(const std::string& key, const Shape& shape) {
    Thing thing{shape};
    const auto anchor = [&](const char* name, const Triple& place) {
        values[thing.anchors.emplace_back(key + name)].assign(place.begin(), place.begin() + dimensions);
    };
    if (const auto* box = std::get_if<Box>(&shape)) {
        anchor(".box.min", box->min);
        anchor(".box.max", box->max);
    } else if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        anchor(".sphere.center", sphere->center);
    } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
        anchor(".cylinder.from", cylinder->from);
        anchor(".cylinder.to", cylinder->to);
    } else {
        anchor(".mesh.translate", std::get<Mesh>(shape).translate);
    }
    return thing;
}

void Backdrop::stand_on(const Triple& gravity) {
    const auto strongest = std::ranges::max_element(gravity, {}, [](double part) { return std::abs(part); });
    up = dimensions == 2 ? 1 : *strongest == 0 ? 2 : static_cast<int>(strongest - gravity.begin());
}

Frame Backdrop::obstacle_frame() const {
    Frame frame;
    append(frame, {}, 0);
    for (std::int64_t k = 0; k < std::ssize(obstacles); ++k) {
        append(frame, outline(obstacles[k].shape, dimensions), k);
    }
    return frame;
}

Frame Backdrop::tap_frame() const {
    Frame frame;
    append(frame, {}, 0);
    for (const Spout& tap : taps) {
        const Triple& at = tap.at;
        const Triple& along = tap.direction;
        const double length = 1.2 * tap.width / std::hypot(along[0], along[1], along[2]);
        const auto place = [&](double behind, double aside) {
            return Triple{at[0] - length * (behind * along[0] + aside * along[1]),
                          at[1] - length * (behind * along[1] - aside * along[0]), at[2] - length * behind * along[2]};
        };
        append(frame,
               dimensions == 3 ? outline(Cylinder{place(1, 0), at, 0.6 * tap.width}, 3)
                               : TriangleMesh{{place(0, -0.5), place(0, 0.5), place(1, 0.5), place(1, -0.5)},
                                              {{0, 1, 2}, {0, 2, 3}}},
               0);
    }
    return frame;
}

void append(Frame& frame, const TriangleMesh& mesh, std::int64_t number) {
    if (!frame.cells) {
        frame.points = {"points", 3, std::vector<double>()};
        frame.fields = {{"number", 1, std::vector<std::int64_t>()}};
        frame.cells = FrameCells{FrameCells::Kind::triangle, {}};
    }
    auto& points = std::get<std::vector<double>>(frame.points.values);
    auto& numbers = std::get<std::vector<std::int64_t>>(frame.fields[0].values);
    for (const auto& triangle : mesh.triangles) {
        for (const int corner : triangle) {
            frame.cells->corners.push_back(static_cast<int>(numbers.size()) + corner);
        }
    }
    for (const Triple& vertex : mesh.vertices) {
        points.insert(points.end(), vertex.begin(), vertex.end());
        numbers.push_back(number);
    }
}

} // namespace krene::app
