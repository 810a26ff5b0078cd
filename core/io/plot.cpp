#include <krene/core/io/plot.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace krene::io {
namespace {

constexpr double left = 84;
constexpr double right = 620;
constexpr double top = 48;
constexpr double bottom = 400;

// Okabe and Ito's colours, which stay apart for the colour-blind.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter == '<' || letter == '>' || letter == '&') {
            result += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter; // XML has no control characters.
        }
    }
    return result;
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view more = "") {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor, more, escaped(text));
}

std::string line(Plot::Point from, Plot::Point to, std::string_view colour, int width = 1) {
    return fmt::format("<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' stroke='{}' stroke-width='{}'/>\n",
                       from.x, from.y, to.x, to.y, colour, width);
}

/// Maps values to pixels, over a range that ends on round ticks.
class Scale {
public:
    Scale(const Plot& plot, const Plot::Axis& axis, double Plot::Point::* coordinate, double first, double last)
        : logarithmic_(axis.logarithmic), first_pixel_(first), last_pixel_(last) {
        for (const Plot::Curve& curve : plot.curves) {
            for (const Plot::Point& point : curve.points) {
                if (const double value = warp(point.*coordinate); std::isfinite(value)) {
                    low_ = std::min(low_, value);
                    high_ = std::max(high_, value);
                }
            }
        }
        if (low_ > high_) {
            low_ = high_ = 0;
        }
        if (const double least = 1e-4 * std::abs(low_); high_ - low_ <= least) {
            high_ = low_ + (least > 0 ? least : 1);
        }
        const double rough = (high_ - low_) / 8;
        const double decade = std::pow(10, std::floor(std::log10(rough)));
        step_ = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
        step_ = logarithmic_ ? std::max(step_, 1.0) : step_;
        low_ = std::floor(low_ / step_) * step_;
        high_ = std::ceil(high_ / step_) * step_;
    }

    [[nodiscard]] double pixel(double value) const {
        return first_pixel_ + ((last_pixel_ - first_pixel_) * (warp(value) - low_) / (high_ - low_));
    }

    [[nodiscard]] std::vector<double> ticks() const {
        std::vector<double> values;
        for (auto k = std::llround(low_ / step_); k <= std::llround(high_ / step_); ++k) {
            const double tick = static_cast<double>(k) * step_;
            values.push_back(logarithmic_ ? std::pow(10, tick) : tick);
            if (logarithmic_ && high_ - low_ <= 3 && tick < high_) {
                values.insert(values.end(), {2 * values.back(), 5 * values.back()});
            }
        }
        return values;
    }

private:
    [[nodiscard]] double warp(double value) const { return logarithmic_ ? std::log10(value) : value; }

    bool logarithmic_;
    double first_pixel_;
    double last_pixel_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
    double step_ = 1;
};

std::string draw(const Plot::Curve& curve, const Scale& x, const Scale& y, std::string_view colour) {
    std::string path;
    bool is_drawing = false;
    for (const Plot::Point& point : curve.points) {
        const bool is_shown = std::isfinite(x.pixel(point.x) + y.pixel(point.y));
        if (is_shown) {
            // A stroke starts with a line of no length, which makes a lone point a dot.
            path += fmt::format(fmt::runtime(is_drawing ? "L{:.1f} {:.1f}" : "M{:.1f} {:.1f}h0"), x.pixel(point.x),
                                y.pixel(point.y));
        }
        is_drawing = is_shown;
    }
    return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='2' stroke-linecap='round' "
                       "stroke-linejoin='round'/>\n",
                       path, colour);
}

} // namespace

std::string to_svg(const Plot& plot) {
    const Scale x(plot, plot.x, &Plot::Point::x, left, right);
    const Scale y(plot, plot.y, &Plot::Point::y, bottom, top);

    std::string svg;
    for (const double tick : x.ticks()) {
        svg += line({x.pixel(tick), top}, {x.pixel(tick), bottom}, "#dddddd");
        svg += text_at(x.pixel(tick), bottom + 20, "middle", fmt::format("{:g}", tick));
    }
    for (const double tick : y.ticks()) {
        svg += line({left, y.pixel(tick)}, {right, y.pixel(tick)}, "#dddddd");
        svg += text_at(left - 8, y.pixel(tick) + 4, "end", fmt::format("{:g}", tick));
    }
    svg += text_at(left, top - 18, "start", plot.title, " font-size='16'");
    svg += text_at((left + right) / 2, bottom + 44, "middle", plot.x.label);
    svg += text_at(-(top + bottom) / 2, 20, "middle", plot.y.label, " transform='rotate(-90)'");

    double width = right + 100;
    double row = top + 10;
    for (std::size_t i = 0; i < plot.curves.size(); ++i, row += 20) {
        const Plot::Curve& curve = plot.curves[i];
        const char* colour = colours.at(i % colours.size());
        svg += draw(curve, x, y, colour) + line({right + 16, row}, {right + 36, row}, colour, 2);
        svg += text_at(right + 42, row + 4, "start", curve.name);
        width = std::max(width, right + 58 + (8.0 * static_cast<double>(curve.name.size())));
    }
    return fmt::format("<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
                       "font-family='sans-serif' font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n"
                       "{2}</svg>\n",
                       width, std::max(bottom + 60, row), svg);
}

} // namespace krene::io
