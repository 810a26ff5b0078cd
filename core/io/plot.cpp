#include <krene/core/io/plot.hpp>

#include <krene/core/io/svg.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace krene::io {
namespace {

constexpr double left = 84;
constexpr double right = 620;
constexpr double top = 48;
constexpr double bottom = 400;

/// Maps values to pixels, over a range that ends on round ticks.
class Scale {
public:
    Scale(const Plot& plot, const Plot::Axis& axis, double Plot::Point::* coordinate, double first, double last)
        : logarithmic_(axis.logarithmic), first_pixel_(first), last_pixel_(last) {
        for (const Plot::Curve& curve : plot.curves) {
            for (const Plot::Point& point : curve.points) {
                for (const double bar : {-point.below, point.above}) {
                    include(warp(point.*coordinate + (coordinate == &Plot::Point::y ? bar : 0)));
                }
            }
        }
        if (low_ > high_ || axis.includes_zero) {
            include(0);
        }
        if (const double least = 1e-4 * std::abs(low_); high_ - low_ <= least) {
            high_ = low_ + (least > 0 ? least : 1);
        }
        ticks_ = round_values();
        // Only the last tick below the points and the first above them are needed.
        const auto is_below = [&](double tick) { return warp(tick) <= low_; };
        const auto is_above = [&](double tick) { return warp(tick) >= high_; };
        while (ticks_.size() > 2 && is_below(ticks_[1])) {
            ticks_.erase(ticks_.begin());
        }
        while (ticks_.size() > 2 && is_above(ticks_[ticks_.size() - 2])) {
            ticks_.pop_back();
        }
        low_ = warp(ticks_.front());
        high_ = warp(ticks_.back());
    }

    [[nodiscard]] double pixel(double value) const {
        return first_pixel_ + ((last_pixel_ - first_pixel_) * (warp(value) - low_) / (high_ - low_));
    }

    [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

private:
    /// They enclose the range.
    [[nodiscard]] std::vector<double> round_values() const {
        const double rough = (high_ - low_) / 8;
        const double decade = std::pow(10, std::floor(std::log10(rough)));
        const double linear_step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
        const double step = logarithmic_ ? std::max(linear_step, 1.0) : linear_step;
        const auto last = std::llround(std::ceil(high_ / step));
        std::vector<double> values;
        for (auto k = std::llround(std::floor(low_ / step)); k <= last; ++k) {
            const double tick = static_cast<double>(k) * step;
            values.push_back(logarithmic_ ? std::pow(10, tick) : tick);
            if (logarithmic_ && high_ - low_ <= 3 && k < last) {
                values.insert(values.end(), {2 * values.back(), 5 * values.back()});
            }
        }
        return values;
    }

    void include(double value) {
        if (std::isfinite(value)) {
            low_ = std::min(low_, value);
            high_ = std::max(high_, value);
        }
    }

    [[nodiscard]] double warp(double value) const { return logarithmic_ ? std::log10(value) : value; }

    bool logarithmic_;
    double first_pixel_;
    double last_pixel_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
    std::vector<double> ticks_;
};

std::string draw(const Plot::Curve& curve, const Scale& x, const Scale& y, std::string_view colour) {
    std::string path;
    std::string marks;
    bool is_drawing = false;
    for (const Plot::Point& point : curve.points) {
        const bool is_shown = std::isfinite(x.pixel(point.x) + y.pixel(point.y));
        if (is_shown) {
            // A stroke starts with a line of no length, which makes a lone point a dot.
            path += fmt::format(fmt::runtime(is_drawing ? "L{:.1f} {:.1f}" : "M{:.1f} {:.1f}h0"), x.pixel(point.x),
                                y.pixel(point.y));
        }
        if (is_shown && curve.style == Plot::Style::marked) {
            const double at = x.pixel(point.x);
            marks += svg::line({at, y.pixel(point.y - point.below)}, {at, y.pixel(point.y + point.above)}, colour, 2);
            marks += svg::disc({at, y.pixel(point.y)}, 4, colour);
        }
        is_drawing = is_shown;
    }
    return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='2' stroke-linecap='round' "
                       "stroke-linejoin='round'{}/>\n{}",
                       path, colour, curve.style == Plot::Style::guide ? " stroke-dasharray='6 5'" : "", marks);
}

} // namespace

std::string to_svg(const Plot& plot) {
    const Scale x(plot, plot.x, &Plot::Point::x, left, right);
    const Scale y(plot, plot.y, &Plot::Point::y, bottom, top);

    std::string content;
    for (const double tick : x.ticks()) {
        content += svg::line({x.pixel(tick), top}, {x.pixel(tick), bottom}, "#dddddd");
        content += svg::text({x.pixel(tick), bottom + 20}, "middle", fmt::format("{:g}", tick));
    }
    for (const double tick : y.ticks()) {
        content += svg::line({left, y.pixel(tick)}, {right, y.pixel(tick)}, "#dddddd");
        content += svg::text({left - 8, y.pixel(tick) + 4}, "end", fmt::format("{:g}", tick));
    }
    content += svg::heading({left, top - 18}, plot.title);
    content += svg::text({(left + right) / 2, bottom + 44}, "middle", plot.x.label);
    content += svg::text({-(top + bottom) / 2, 20}, "middle", plot.y.label, " transform='rotate(-90)'");

    double width = right + 100;
    double row = top + 10;
    std::size_t coloured = 0;
    for (const Plot::Curve& curve : plot.curves) {
        const bool is_guide = curve.style == Plot::Style::guide;
        const char* colour = is_guide ? "#888888" : svg::colours.at(coloured++ % svg::colours.size());
        content += draw(curve, x, y, colour) + svg::line({right + 16, row}, {right + 36, row}, colour, 2);
        content += svg::text({right + 42, row + 4}, "start", curve.name);
        width = std::max(width, right + 58 + (8.0 * static_cast<double>(curve.name.size())));
        row += 20;
    }
    return svg::document({width, std::max(bottom + 60, row)}, content);
}

} // namespace krene::io
