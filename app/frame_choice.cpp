#include <krene/app/frame_choice.hpp>

#include <krene/app/training/planner.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/core/model_wrapper.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace krene::app {
namespace {

void keep_rows(FrameField& field, const std::vector<std::size_t>& rows) {
    const std::size_t width = field.components;
    std::visit(
        [&](auto& values) {
            for (std::size_t k = 0; k < rows.size() * width; ++k) {
                values[k] = values[rows[k / width] * width + k % width];
            }
            values.resize(rows.size() * width);
        },
        field.values);
}

class WithChosenFrames final : public ModelWrapper {
public:
    WithChosenFrames(std::unique_ptr<Model> model, std::vector<std::string> dropped, int thin)
        : ModelWrapper(std::move(model)), dropped_(std::move(dropped)), thin_(thin) {}

    void snapshot_series(int series, Frame& frame) override {
        ModelWrapper::snapshot_series(series, frame);
        if (series != 0) {
            return;
        }
        std::erase_if(frame.fields,
                      [&](const FrameField& field) { return std::ranges::count(dropped_, field.name) > 0; });
        const auto& ids = std::get<std::vector<std::int64_t>>(frame.fields.front().values);
        std::vector<std::size_t> rows;
        for (std::size_t row = 0; row < ids.size(); ++row) {
            if (ids[row] % thin_ == 0) {
                rows.push_back(row);
            }
        }
        keep_rows(frame.points, rows);
        for (FrameField& field : frame.fields) {
            keep_rows(field, rows);
        }
    }

private:
    std::vector<std::string> dropped_;
    int thin_;
};

} // namespace

void choose_frames(Simulation& simulation, const Output& output, const std::vector<FieldShape>& fields,
                   std::int64_t particles, std::int64_t frame_bytes) {
    require(output.thin >= 1, "output.thin", "must be at least 1");
    std::vector<std::string> names{"id"};
    std::vector<std::string> dropped;
    for (const auto& [name, bytes] : fields) {
        names.push_back(name);
        if (output.fields && std::ranges::count(*output.fields, name) == 0) {
            dropped.push_back(name);
            frame_bytes -= bytes * particles;
        }
    }
    for (const std::string& name : output.fields.value_or(names)) {
        require(std::ranges::count(names, name) > 0, "output.fields",
                fmt::format("expected any of {}, found \"{}\"", fmt::join(names, ", "), name));
    }
    simulation.frame_file_bytes = io::vtu_bytes(particles / output.thin, frame_bytes / output.thin);
    if (!dropped.empty() || output.thin > 1) {
        simulation.make_model = [make = simulation.make_model, dropped, thin = output.thin] {
            return std::make_unique<WithChosenFrames>(make(), dropped, thin);
        };
    }
}

} // namespace krene::app
