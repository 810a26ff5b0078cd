#pragma once

#include <krene/app/view/picture.hpp>

#include <vtkLookupTable.h>
#include <vtkNew.h>

namespace krene::app {

/// Colours by a field: a vector's length, or the compass direction of a heading.
class Palette {
public:
    Palette();

    /// Those of the picture's first layer.
    static std::vector<std::string> choices(const Picture& picture);

    /// Follows a picture's values slowly, so that colours do not flicker, and leaves out the highest hundredth.
    void fit(const Picture& picture);
    void choose(const std::string& field);

    /// One per point. Empty if the frame lacks the field.
    [[nodiscard]] std::vector<float> values(const Frame& frame) const;

    [[nodiscard]] const std::string& field() const { return field_; }
    [[nodiscard]] std::array<double, 2> range() const { return range_.value_or(std::array{0.0, 1.0}); }
    [[nodiscard]] vtkLookupTable* table() const { return table_; }

private:
    std::string field_;
    std::optional<std::array<double, 2>> range_;
    vtkNew<vtkLookupTable> table_;
};

} // namespace krene::app
