#pragma once

// Pieces of SVG, in pixels. Text is escaped.

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace krene::io::svg {

struct Point {
    double x = 0;
    double y = 0;
};

/// Okabe and Ito's colours, which stay apart for the colour-blind.
inline constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

/// As the text of an element, in HTML too.
std::string escaped(std::string_view words);

/// `more` holds further attributes, each after a space.
std::string text(Point at, std::string_view anchor, std::string_view words, std::string_view more = "");
std::string heading(Point at, std::string_view words);
std::string line(Point from, Point to, std::string_view colour, int width = 1);
std::string rectangle(Point corner, Point size, std::string_view colour);
std::string disc(Point center, double radius, std::string_view colour);
std::string polygon(std::span<const Point> corners, std::string_view colour);

/// A whole file, on white.
std::string document(Point size, std::string_view content);

} // namespace krene::io::svg
