#include <krene/core/io/plot.hpp>

#include <gmock/gmock.h>
#include <vtkNew.h>
#include <vtkXMLParser.h>

#include <cmath>

namespace krene::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct AnyXmlParser : vtkXMLParser {
    static AnyXmlParser* New() { // NOLINT(readability-identifier-naming): VTK's name.
        auto* parser = new AnyXmlParser;
        parser->InitializeObjectBase();
        return parser;
    }

    void StartElement(const char* /*name*/, const char** /*attributes*/) override {}
};

/// Also checks that it is well-formed XML.
std::string svg_of(const io::Plot& plot) {
    std::string svg = io::to_svg(plot);
    EXPECT_EQ(vtkNew<AnyXmlParser>()->Parse(svg.c_str()), 1) << svg;
    EXPECT_THAT(svg, Not(testing::ContainsRegex("nan|inf")));
    return svg;
}

TEST(Plot, PointsLieWhereTheAxesSay) {
    // The axes run from 84 to 620 across, and from 400 to 48 up.
    const std::string svg = svg_of({"", {"x"}, {"y", true}, {{"a", {{0, 0.01}, {20, 0.1}, {30, NAN}, {40, 1}}}}});
    EXPECT_THAT(svg, HasSubstr("d='M84.0 400.0h0L352.0 224.0M620.0 48.0h0'"));
    EXPECT_THAT(svg, HasSubstr("x='352.0' y='420.0' text-anchor='middle'>20<"));
    EXPECT_THAT(svg, HasSubstr("y='228.0' text-anchor='end'>0.1<"));
}

TEST(Plot, TextStaysText) {
    const std::string name = "</text><b a='&'>\x01]]>";
    EXPECT_THAT(svg_of({name, {name}, {name}, {{name}}}), Not(HasSubstr("<b")));
}

TEST(Plot, DegenerateCurvesStillMakeAPicture) {
    using Points = std::vector<io::Plot::Point>;
    for (const bool logarithmic : {false, true}) {
        for (const Points& points :
             {Points{}, Points{{0, 0}}, Points{{1, 1e20}, {2, 1e20}}, Points{{1, -3}, {1, INFINITY}},
              Points{{0, 1e-200}, {1, 1e200}}, Points{{0, 1}, {1, 1 + 1e-15}}}) {
            EXPECT_LT(svg_of({"", {"x"}, {"y", logarithmic}, {{"a", points}}}).size(), 10'000);
        }
    }
}

TEST(Plot, TheAxisTakesInErrorBarsAndZero) {
    const std::string svg = svg_of({.title = "",
                                    .x = {},
                                    .y = {.label = "", .includes_zero = true},
                                    .curves = {{"a", {{1, 60, 20, 20}}, io::Plot::Style::marked}}});
    // From 0 to 80 is from 400 to 48 pixels.
    EXPECT_THAT(svg, HasSubstr("y1='224.0' x2='84.0' y2='48.0'"));
    EXPECT_THAT(svg, HasSubstr("<circle cx='84.0' cy='136.0'"));
}

} // namespace
} // namespace krene::test
