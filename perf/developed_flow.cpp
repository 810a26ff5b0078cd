#include <krene/perf/developed_flow.hpp>

#include <krene/perf/save_array.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>

namespace krene::perf {

namespace {

using Row = std::array<float, 7>;

constexpr double development_time = 0.6;
constexpr std::int64_t most_developed = 150'000;

std::vector<Row> rows_of(const Frame& frame) {
    const auto& ids = std::get<std::vector<std::int64_t>>(frame.fields[0].values);
    std::vector<Row> rows(ids.size());
    std::size_t column = 0;
    for (const FrameField* field : {&frame.points, &frame.fields[1], &frame.fields[2]}) {
        const auto width = static_cast<std::size_t>(field->components);
        const auto copy = [&](const auto& values) {
            for (std::size_t k = 0; k < values.size(); ++k) {
                rows[ids[k / width]][column + k % width] = static_cast<float>(values[k]);
            }
        };
        std::visit(copy, field->values);
        column += width;
    }
    return rows;
}

Frame frame_of(const std::vector<Row>& rows) {
    const auto field = [&](const char* name, int first, int components) {
        std::vector<float> values;
        for (const Row& row : rows) {
            values.insert(values.end(), row.begin() + first, row.begin() + first + components);
        }
        return FrameField{name, components, std::move(values)};
    };
    return {0, field("points", 0, 3), {field("velocity", 3, 3), field("density", 6, 1)}};
}

std::vector<Row> load(const std::filesystem::path& path) {
    std::vector<Row> rows(file_size(path) / sizeof(Row));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(rows.data()), static_cast<std::streamsize>(rows.size() * sizeof(Row)));
    return rows;
}

sph::Definition dam_break(sph::Definition definition, std::int64_t particles) {
    const bool flat = definition.dimensions == 2;
    const auto place = [&](double x, double height) { return flat ? Triple{x, height, 0} : Triple{x, 1, height}; };
    definition.gravity[definition.dimensions - 1] = -9.81;
    definition.domain.max = place(2, 1);
    definition.fluids = {{Box{{}, place(1, 0.5)}}};
    const double cells_per_metre = std::pow(2 * static_cast<double>(particles), 1.0 / definition.dimensions);
    definition.sph.spacing = 1 / std::round(cells_per_metre);
    definition.time.end = development_time;
    return definition;
}

std::vector<Row> develop(const sph::Definition& definition) {
    const auto model = sph::make_model(definition);
    while (!model->reached(development_time)) {
        model->step(development_time);
    }
    Frame frame;
    model->snapshot(frame);
    return rows_of(frame);
}

/// A plane of symmetry acts as a slip wall, so the mirrored flow carries on as it would have.
void mirror(std::vector<Row>& rows, int axis, double plane) {
    const std::size_t size = rows.size();
    for (std::size_t i = 0; i < size; ++i) {
        Row image = rows[i];
        image[axis] = static_cast<float>(2 * plane - image[axis]);
        image[3 + axis] = -image[3 + axis];
        rows.push_back(image);
    }
}

void describe(const sph::Definition& d, const std::filesystem::path& path) {
    const sph::Settings& sph = d.sph;
    std::ofstream(path) << fmt::format(
        R"({{"size": [{}], "gravity": [{}], "spacing": {}, "support": {}, "density": {}, "sound_speed": {}, )"
        R"("exponent": {}, "viscosity": {}, "artificial_viscosity": {}, "density_diffusion": {}, "time_step": {}, )"
        R"("acoustic_damping": {}, "cubic": {}, "summation": {}, "verlet": {}}})",
        fmt::join(d.domain.max, ", "), fmt::join(d.gravity, ", "), sph.spacing, sph.support.value(), sph.density,
        sph.sound_speed.value(), sph.exponent, sph.viscosity, sph.artificial_viscosity.value(), sph.density_diffusion,
        d.time.step.value(), sph.acoustic_damping, sph.kernel == sph::KernelKind::cubic,
        sph.density_method == sph::DensityMethod::summation, d.time.scheme == sph::Scheme::verlet);
}

} // namespace

DevelopedFlow developed_flow(const sph::Definition& numerics, std::int64_t particles,
                             const std::filesystem::path& folder, const std::string& name) {
    int mirrorings = 0;
    while (particles >> mirrorings > most_developed / (numerics.dimensions == 2 ? 8 : 1)) {
        ++mirrorings;
    }
    const sph::Plan plan = sph::plan(dam_break(numerics, particles >> mirrorings));
    const std::filesystem::path path = folder / (name + ".f32");
    const bool saved = exists(path);
    std::vector<Row> rows = saved ? load(path) : develop(plan.definition);

    sph::Definition definition = plan.definition;
    definition.time.step = plan.time_step;
    for (int k = 0; k < mirrorings; ++k) {
        const int axis = definition.dimensions == 3 && k % 2 == 0 ? 1 : 0;
        if (!saved) {
            mirror(rows, axis, definition.domain.max[axis]);
        }
        definition.domain.max[axis] *= 2;
    }
    if (!saved) {
        create_directories(folder);
        save_array(path, rows);
        describe(definition, folder / (name + ".json"));
    }
    return {definition, frame_of(rows)};
}

void save_particles(const Frame& frame, const std::filesystem::path& path) {
    save_array(path, rows_of(frame));
}

} // namespace krene::perf
