#include <krene/core/io/svg.hpp>

#include <fmt/format.h>

namespace krene::io::svg {

std::string escaped(std::string_view words) {
    std::string result;
    for (const char letter : words) {
        if (letter == '<' || letter == '>' || letter == '&') {
            result += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter; // XML has no control characters.
        }
    }
    return result;
}

std::string text(Point at, std::string_view anchor, std::string_view words, std::string_view more) {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", at.x, at.y, anchor, more,
                       escaped(words));
}

std::string heading(Point at, std::string_view words) {
    return text(at, "start", words, " font-size='16'");
}

std::string line(Point from, Point to, std::string_view colour, int width) {
    return fmt::format("<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' stroke='{}' stroke-width='{}'/>\n",
                       from.x, from.y, to.x, to.y, colour, width);
}

std::string rectangle(Point corner, Point size, std::string_view colour) {
    return fmt::format("<rect x='{:g}' y='{:g}' width='{:g}' height='{:g}' fill='{}'/>\n", corner.x, corner.y, size.x,
                       size.y, colour);
}

std::string disc(Point center, double radius, std::string_view colour) {
    return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:g}' fill='{}'/>\n", center.x, center.y, radius, colour);
}

std::string polygon(std::span<const Point> corners, std::string_view colour) {
    std::string points;
    for (const auto& [x, y] : corners) {
        points += fmt::format("{:.1f},{:.1f} ", x, y);
    }
    return fmt::format("<polygon points='{}' fill='{}'/>\n", points, colour);
}

std::string document(Point size, std::string_view content) {
    return fmt::format("<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
                       "font-family='sans-serif' font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n"
                       "{2}</svg>\n",
                       size.x, size.y, content);
}

} // namespace krene::io::svg
