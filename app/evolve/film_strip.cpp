#include <krene/app/evolve/film_strip.hpp>

#include <krene/core/io/svg.hpp>
#include <krene/search/replay.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace krene::app {
namespace {

namespace svg = io::svg;
using Vector = search::Posture::Vector;

constexpr int columns = 10;
constexpr int close_ups = 3 * columns;
constexpr double side = 116; ///< Of a close-up.
constexpr double gap = 4;
constexpr double margin = 20;
constexpr double width = (columns * (side + gap)) - gap;

struct Shot {
    double time = 0;
    search::Posture posture;
};

/// A fifth of the time scale apart, which resolves a stride.
std::vector<Shot> shoot(const search::Creature& creature, const search::Genome& genome) {
    const double end = creature.body.definition.time.end;
    const double interval = std::clamp(creature.body.time_scale() / 5, end / 10'000, end / close_ups);
    const std::int64_t stride = std::max<std::int64_t>(std::llround(interval / creature.body.step()), 1);
    const std::unique_ptr<search::Replay> replay = search::make_replay(creature, genome);
    std::vector<Shot> shots{{0, replay->posture()}};
    while (!replay->reached(end)) {
        replay->take_steps(std::min(stride, creature.body.steps() - replay->steps()));
        shots.push_back({replay->time(), replay->posture()});
    }
    return shots;
}

/// The least box around the figure and the ground beneath it.
struct Bounds {
    Vector low{HUGE_VAL, HUGE_VAL};
    Vector high{-HUGE_VAL, -HUGE_VAL};

    explicit Bounds(std::span<const Shot> shots) {
        for (const Shot& shot : shots) {
            for (const auto& [x, y] : shot.posture.points) {
                low = {std::min(low[0], x), std::min(low[1], y - shot.posture.clearance)};
                high = {std::max(high[0], x), std::max(high[1], y)};
            }
        }
    }

    [[nodiscard]] double extent(int axis) const { return high.at(axis) - low.at(axis); }
};

/// Shows the world in a rectangle of the picture, with `bounds` centred at its foot.
class Camera {
public:
    Camera(const search::Creature& creature, svg::Point corner, svg::Point size, const Bounds& bounds, double scale)
        : creature_(creature), corner_(corner), size_(size), scale_(scale),
          origin_{std::midpoint(bounds.low[0], bounds.high[0]) - (size.x / scale / 2), bounds.low[1] - (12 / scale)} {}

    /// With a mark every half of the figure's length, or a multiple of that, by which its progress shows.
    [[nodiscard]] std::string ground() const {
        const double right = origin_[0] + (size_.x / scale_);
        std::vector<svg::Point> corners;
        for (const Vector& point : creature_.body.ground_outline(origin_[0], right)) {
            corners.push_back(pixel(point));
        }
        const double bottom = corner_.y + size_.y;
        corners.insert(corners.end(), {{corner_.x + size_.x, bottom}, {corner_.x, bottom}});
        std::string content = svg::rectangle(corner_, size_, "#f6f6f6") + svg::polygon(corners, "#cfcfcf");

        const double half_length = creature_.body.figure.length() / 2;
        const double spacing = half_length * std::ceil(20 / (half_length * scale_));
        const double first = spacing * std::ceil(origin_[0] / spacing);
        for (int k = 0; k < (right - first) / spacing && k < size_.x; ++k) {
            const double x = pixel({first + (k * spacing), 0}).x;
            content += svg::line({x, bottom - 6}, {x, bottom}, "#666666");
        }
        return content;
    }

    /// Each limb has a colour, and points that bear weight a dot.
    [[nodiscard]] std::string figure(const search::Posture& posture, int thickness) const {
        const auto& links = creature_.body.figure.links;
        std::vector<const char*> colours{"#000000"};
        std::string content;
        for (std::size_t k = 0, limbs = 0; k < links.size(); ++k) {
            if (k > 0) {
                colours.push_back(links[k].base > 1 ? colours[links[k].base - 1]
                                                    : svg::colours.at(limbs++ % svg::colours.size()));
            }
            content +=
                svg::line(pixel(posture.points[links[k].base]), pixel(posture.points[k + 1]), colours[k], thickness);
        }
        for (std::size_t i = 0; i < posture.points.size(); ++i) {
            content += posture.forces[i] > 0 ? svg::disc(pixel(posture.points[i]), thickness, "#000000") : "";
        }
        return content;
    }

private:
    /// Steep ground stops at the rectangle's edge.
    [[nodiscard]] svg::Point pixel(const Vector& point) const {
        return {corner_.x + (scale_ * (point[0] - origin_[0])),
                corner_.y + std::clamp(size_.y - (scale_ * (point[1] - origin_[1])), 0.0, size_.y)};
    }

    const search::Creature& creature_;
    svg::Point corner_;
    svg::Point size_;
    double scale_; ///< Pixels in a metre.
    Vector origin_;
};

/// Around the highest jump, or halfway through the part of a journey that counted.
std::span<const Shot> highlight(std::span<const Shot> shots, search::Measure measure) {
    const auto has_it_all = [&](const Shot& shot) { return shot.posture.fitness == shots.back().posture.fitness; };
    const std::ptrdiff_t achieved = std::ranges::find_if(shots, has_it_all) - shots.begin();
    const std::ptrdiff_t middle = measure == search::Measure::jump ? achieved : achieved / 2;
    const std::ptrdiff_t count = std::min<std::ptrdiff_t>(close_ups, std::ssize(shots));
    return shots.subspan(std::clamp<std::ptrdiff_t>(middle - (count / 2), 0, std::ssize(shots) - count), count);
}

} // namespace

std::string film_strip(const search::Creature& creature, const search::Champion& champion) {
    const std::vector<Shot> shots = shoot(creature, champion.genome);
    const double length = creature.body.figure.length();
    std::string content = svg::heading(
        {margin, 30},
        fmt::format("{:.3g} m in {:g} s, by a figure {:.3g} m long. A dot marks a point that bears weight.",
                    champion.fitness, creature.body.definition.time.end, length));

    const Bounds whole(shots);
    const double whole_scale = std::min(width / (whole.extent(0) + length), 200 / (whole.extent(1) + (length / 10)));
    const double whole_height = std::ceil(whole_scale * whole.extent(1)) + 24;
    const Camera afar(creature, {margin, 44}, {width, whole_height}, whole, whole_scale);
    content += afar.ground();
    for (std::size_t k = 0; k < shots.size(); k += 1 + (shots.size() / 26)) {
        content += afar.figure(shots[k].posture, 1);
    }

    const std::span<const Shot> chosen = highlight(shots, creature.goal.measure);
    double field = length / 2;
    for (const Shot& shot : chosen) {
        const Bounds bounds({&shot, 1});
        field = std::max({field, bounds.extent(0), bounds.extent(1)});
    }
    svg::Point corner{margin, whole_height + 74};
    for (const Shot& shot : chosen) {
        if (corner.x > width) {
            corner = {margin, corner.y + side + 24};
        }
        const Camera near(creature, corner, {side, side}, Bounds({&shot, 1}), (side - 18) / field);
        content += svg::text({corner.x, corner.y - 4}, "start", fmt::format("{:.4g} s", shot.time));
        content += near.ground() + near.figure(shot.posture, 3);
        corner.x += side + gap;
    }
    return svg::document({width + (2 * margin), corner.y + side + margin}, content);
}

} // namespace krene::app
