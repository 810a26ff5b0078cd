#include <krene/app/view/window/palette.hpp>

#include <vtkColorTransferFunction.h>

#include <cmath>
#include <numbers>

namespace krene::app {
namespace {

constexpr const char* compass_field = "heading";

using Stops = std::vector<std::array<double, 3>>;

} // namespace

Palette::Palette() {
    choose("");
}

std::vector<std::string> Palette::choices(const Picture& picture) {
    std::vector<std::string> names;
    for (std::size_t k = 0; !picture.layers.empty() && k < picture.layers[0].frame.fields.size(); ++k) {
        names.push_back(picture.layers[0].frame.fields[k].name);
    }
    return names;
}

void Palette::choose(const std::string& field) {
    field_ = field;
    range_.reset();
    const Stops stops = field == compass_field
                            ? Stops{{0.35, 0.75, 1}, {0.75, 0.55, 1}, {1, 0.5, 0.45}, {1, 0.88, 0.45}, {0.35, 0.75, 1}}
                            : Stops{{0.1, 0.3, 0.78}, {0.13, 0.62, 0.88}, {0.55, 0.9, 0.86}, {1, 0.97, 0.75}};
    const vtkNew<vtkColorTransferFunction> gradient;
    for (std::size_t k = 0; k < stops.size(); ++k) {
        gradient->AddRGBPoint(255.0 * static_cast<double>(k) / static_cast<double>(stops.size() - 1), stops[k][0],
                              stops[k][1], stops[k][2]);
    }
    table_->SetNumberOfTableValues(256);
    for (int k = 0; k < 256; ++k) {
        const double* color = gradient->GetColor(k);
        table_->SetTableValue(k, color[0], color[1], color[2]);
    }
}

std::vector<float> Palette::values(const Frame& frame) const {
    const auto field = std::ranges::find(frame.fields, field_, &FrameField::name);
    if (field == frame.fields.end()) {
        return {};
    }
    std::vector<float> result(rows_of(*field));
    const bool is_compass = field_ == compass_field;
    const auto fill = [&](const auto& numbers) {
        for (std::size_t i = 0; i < result.size(); ++i) {
            const auto* row = &numbers[i * field->components];
            float squares = 0;
            for (int c = 0; c < field->components; ++c) {
                squares += static_cast<float>(row[c]) * static_cast<float>(row[c]);
            }
            result[i] = is_compass               ? std::atan2(static_cast<float>(row[1]), static_cast<float>(row[0]))
                        : field->components == 1 ? static_cast<float>(row[0])
                                                 : std::sqrt(squares);
        }
    };
    std::visit(fill, field->values);
    return result;
}

void Palette::fit(const Picture& picture) {
    const std::vector<std::string> names = choices(picture);
    for (const char* favourite : {compass_field, "velocity", "displacement"}) {
        if (field_.empty() && std::ranges::count(names, favourite) > 0) {
            choose(favourite);
        }
    }
    std::vector<float> sorted;
    for (const Layer& layer : picture.layers) {
        if (layer.look == picture.layers[0].look && field_ != compass_field) {
            std::ranges::copy_if(values(layer.frame), std::back_inserter(sorted),
                                 [](float value) { return std::isfinite(value); });
        }
    }
    if (field_ == compass_field) {
        range_ = {-std::numbers::pi, std::numbers::pi};
    } else if (!sorted.empty()) {
        const auto high = sorted.end() - 1 - std::ssize(sorted) / 100;
        std::ranges::nth_element(sorted, high);
        const std::array<double, 2> now{std::ranges::min(sorted), *high};
        const std::array<double, 2> before = range_.value_or(now);
        range_ = {std::min(now[0], std::lerp(before[0], now[0], 0.02)),
                  std::max(now[1], std::lerp(before[1], now[1], 0.02))};
    }
    table_->SetTableRange(range()[0], std::max(range()[1], range()[0] + 1e-30));
}

} // namespace krene::app
