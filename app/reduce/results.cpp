#include <krene/app/reduce/results.hpp>

#include <krene/app/view/paraview_script.hpp>
#include <krene/core/io/frame_series.hpp>
#include <krene/core/io/plot.hpp>
#include <krene/physics/elastic/elastic.hpp>

#include <fmt/format.h>

#include <numeric>

namespace krene::app {
namespace {

using reduced::Setting;
using reduced::Trials;

void write_poses(const std::string& name, const std::vector<double>& times,
                 const std::function<Setting(std::size_t)>& pose, const elastic::FullSystem& full,
                 io::OutputFolder& folder) {
    io::FrameSeries series(folder, name);
    for (std::size_t k = 0; k < times.size(); ++k) {
        Frame& frame = series.vacant_frame();
        frame.time = times[k];
        fill_frame(frame, full, pose(k));
        series.submit();
    }
    series.finish();
}

void write_errors(const std::string& name, const std::string& across, const std::vector<double>& places,
                  const std::vector<Trials::Curve>& curves, io::OutputFolder& folder) {
    io::Plot plot{"Error against the full solve", {across}, {"error in displacement (%)", true}};
    std::string table = across;
    for (const Trials::Curve& curve : curves) {
        plot.curves.push_back({curve.name});
        table += "," + curve.name;
    }
    for (std::size_t row = 0; row < places.size(); ++row) {
        table += fmt::format("\n{}", places[row]);
        for (std::size_t k = 0; k < curves.size(); ++k) {
            const double error = curves[k].errors[row];
            table += fmt::format(",{}", error);
            plot.curves[k].points.push_back({places[row], error > 1e-8 ? 100 * error : 0});
        }
    }
    folder.write(name + ".csv", table + "\n");
    folder.write(name + ".svg", to_svg(plot));
}

} // namespace

std::vector<std::string> reduction_files() {
    std::vector<std::string> files{reduced_model_name,  "error_by_actuation.csv", "error_by_actuation.svg",
                                   "error_by_size.csv", "error_by_size.svg",      script_name,
                                   obstacles_name};
    for (const char* series : {"modes", "full", "reduced", "sizes"}) {
        std::ranges::copy(io::FrameSeries::files(series), std::back_inserter(files));
    }
    return files;
}

Setting enlarged_mode(const reduced::Model& model, const elastic::Problem& problem, int number) {
    const linear::Vector mode = model.basis.col(number);
    return {0.05 * problem.size / mode.cwiseAbs().maxCoeff() * mode, problem.unloaded};
}

void write_script(const Backdrop& backdrop, bool is_tested, io::OutputFolder& folder) {
    std::vector<ScriptLayer> layers{{"modes.pvd", Look::soft_body}};
    if (is_tested) { // The modes have other times, so they are only loaded.
        layers = {{"reduced.pvd", Look::soft_body},
                  {"full.pvd", Look::soft_body, 1},
                  {"modes.pvd", Look::soft_body, 0, false}};
    }
    save_paraview_script(backdrop, layers, folder);
}

void write_modes(const reduced::Reduction& reduction, io::OutputFolder& folder) {
    const elastic::Problem& problem = reduction.full().problem();
    const linear::Matrix& basis = reduction.model().basis;
    std::vector<double> numbers(basis.cols());
    std::iota(numbers.begin(), numbers.end(), 1);
    const auto enlarged = [&](std::size_t k) { return enlarged_mode(reduction.model(), problem, static_cast<int>(k)); };
    write_poses("modes", numbers, enlarged, reduction.full(), folder);
}

void write_trials(const Trials& trials, const elastic::FullSystem& full, io::OutputFolder& folder) {
    const std::vector<elastic::Actuation>& actuations = full.problem().definition.actuations;
    std::vector<double> places = trials.shares;
    for (double& place : places) {
        place = actuations.size() == 1 ? std::lerp(actuations[0].min, actuations[0].max, place) : place;
    }
    const std::vector<double> sizes(trials.sizes.begin(), trials.sizes.end());
    write_errors("error_by_actuation",
                 actuations.size() == 1 ? actuations[0].parameter
                 : actuations.empty()   ? "share of the load"
                                        : "share of the range",
                 places, trials.by_actuation, folder);
    write_errors("error_by_size", "basis size", sizes, trials.by_size, folder);
    write_poses("full", places, [&](std::size_t k) { return trials.full_poses[k]; }, full, folder);
    write_poses("reduced", places, [&](std::size_t k) { return trials.reduced_poses[k]; }, full, folder);
    write_poses("sizes", sizes, [&](std::size_t k) { return trials.poses_by_size[k]; }, full, folder);
}

} // namespace krene::app
