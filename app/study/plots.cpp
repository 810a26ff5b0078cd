#include <krene/app/study/plots.hpp>

#include <krene/app/study/analysis.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::app::study {
namespace {

using io::Plot;

Plot::Point point_at(double x, const Rate& rate, double unit) {
    return {x, rate.median / unit, (rate.median - rate.least) / unit, (rate.most - rate.median) / unit};
}

std::string named(std::span<const Study> studies, const Study& study, const std::string& curve) {
    return studies.size() > 1 ? study.label() + ": " + curve : curve;
}

void add_sizes(Plot& plot, const std::string& name, const Study& study, Case setting) {
    Plot::Curve curve{.name = name, .style = Plot::Style::marked};
    for (const std::int64_t size : study.sweep.sizes) {
        setting.size = size;
        if (const Trial* trial = study.trial(setting)) {
            curve.points.push_back(point_at(static_cast<double>(trial->particles), rate_of(*trial), 1e6));
        }
    }
    if (!curve.points.empty()) {
        plot.curves.push_back(curve);
    }
}

Plot scaling_plot(std::span<const Study> studies, bool is_weak) {
    Plot plot{.title = is_weak ? "Weak scaling" : "Strong scaling",
              .x = {.label = "Threads or ranks", .logarithmic = true},
              .y = {.label = "Efficiency, %", .includes_zero = true}};
    Plot::Curve ideal{.name = "ideal", .style = Plot::Style::guide};
    for (const Study& study : studies) {
        for (const Scaling& scaling : study.sweep.scalings()) {
            const std::vector<ScalingPoint> points = points_of(study, scaling);
            if (scaling.is_weak != is_weak || points.empty()) {
                continue;
            }
            Plot::Curve curve{.name = named(studies, study, scaling.is_over_ranks ? "ranks" : "threads"),
                              .style = Plot::Style::marked};
            for (const ScalingPoint& point : points) {
                curve.points.push_back(
                    point_at(point.workers, point.speed_up, 0.01 * point.workers / points[0].workers));
                ideal.points.push_back({static_cast<double>(point.workers), 100});
            }
            plot.curves.push_back(curve);
        }
    }
    if (!plot.curves.empty()) {
        const auto [first, last] = std::ranges::minmax(ideal.points, {}, &Plot::Point::x);
        ideal.points = {first, last};
        plot.curves.push_back(ideal);
    }
    return plot;
}

Plot roofline_plot(const Study& study, const Case& setting, const std::vector<Placement>& placements) {
    Plot plot{
        .title = fmt::format("{}: {}, {} particles", study.label(), setting.variant(), study.trial(setting)->particles),
        .x = {.label = "Operations per byte", .logarithmic = true},
        .y = {.label = "Gflop/s", .logarithmic = true}};
    const Ceilings& roofs = study.machine()->ceilings;
    const double peak = peak_of(roofs, setting.precision);
    const double ridge = peak / roofs.bytes_per_second;
    double low = ridge / 4;
    double high = ridge * 4;
    for (const Placement& placed : placements) {
        plot.curves.push_back({fmt::format("{}, {:.0f}%", placed.pass, 100 * placed.efficiency()),
                               {{placed.intensity(), placed.operations_per_second() / 1e9}},
                               Plot::Style::marked});
        low = std::min(low, placed.intensity() / 1.5);
        high = std::max(high, placed.intensity() * 1.5);
    }
    plot.curves.push_back({"roof",
                           {{low, low * roofs.bytes_per_second / 1e9}, {ridge, peak / 1e9}, {high, peak / 1e9}},
                           Plot::Style::guide});
    return plot;
}

void drop_empty(std::vector<Plot>& plots) {
    std::erase_if(plots, [](const Plot& plot) { return plot.curves.empty(); });
}

} // namespace

std::vector<Plot> size_plots(std::span<const Study> studies) {
    std::vector<Plot> plots;
    for (const std::string precision : {"single", "double"}) {
        Plot& plot = plots.emplace_back(Plot{.title = "In " + precision + " precision",
                                             .x = {.label = "Particles", .logarithmic = true},
                                             .y = {.label = "Million particle-steps a second", .includes_zero = true}});
        for (const Study& study : studies) {
            for (const Case& setting : study.sweep.variants(0)) {
                if (setting.precision == precision) {
                    add_sizes(plot, named(studies, study, setting.neighbors), study, setting);
                }
            }
        }
    }
    drop_empty(plots);
    return plots;
}

std::vector<Plot> scaling_plots(std::span<const Study> studies) {
    std::vector plots{scaling_plot(studies, false), scaling_plot(studies, true)};
    drop_empty(plots);
    return plots;
}

std::vector<Plot> roofline_plots(std::span<const Study> studies) {
    std::vector<Plot> plots;
    for (const Study& study : studies) {
        for (const Case& setting : study.sweep.variants(study.sweep.sizes.back())) {
            const std::vector<Placement> placements = placements_of(study, setting);
            if (setting.neighbors == study.sweep.neighbors.front() && !placements.empty()) {
                plots.push_back(roofline_plot(study, setting, placements));
            }
        }
    }
    return plots;
}

} // namespace krene::app::study
