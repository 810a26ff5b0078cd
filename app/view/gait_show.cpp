#include <krene/app/view/show.hpp>

#include <krene/app/evolve/genome_file.hpp>
#include <krene/search/replay.hpp>

#include <fmt/format.h>

#include <cmath>

namespace krene::app {
namespace {

/// Each runner stays in the middle of a cell of its own, while the ground goes by. At the end they all start again.
class GaitShow final : public Show {
public:
    GaitShow(const Simulation& simulation, std::vector<InputFile> genomes) : genomes_(std::move(genomes)) {
        retune(simulation);
    }

    void retune(const Simulation& simulation) override {
        std::vector<Runner> runners;
        for (const InputFile& file : genomes_) {
            search::Creature creature = *simulation.creature;
            const search::Genome genome = load_genome(file, creature);
            runners.push_back({std::filesystem::path(file.origin).filename(),
                               [creature, genome] { return search::make_replay(creature, genome); }});
        }
        if (runners.empty()) {
            const std::string& origin = simulation.genome_origin;
            runners.push_back(
                {origin.empty() ? "no genome" : std::filesystem::path(origin).filename(), simulation.make_model});
        }
        runners_ = std::move(runners);
        creature_ = simulation.creature;
        line_up();
    }

    [[nodiscard]] double time() const override { return time_; }
    [[nodiscard]] std::int64_t particles() const override {
        return std::ssize(runners_) * runners_[0].model->particles();
    }

    void step(double /*target*/, const Touch& /*hand*/) override {
        if (runners_[0].model->steps() > creature_->body.steps()) {
            line_up();
        }
        for (const Runner& runner : runners_) {
            runner.model->step(0);
        }
        time_ += creature_->body.step();
    }

    void draw(Picture& picture, const Wishes& /*wishes*/) override {
        const double length = creature_->body.figure.length();
        const auto columns = static_cast<int>(std::ceil(std::sqrt(runners_.size())));
        const int rows = (static_cast<int>(runners_.size()) - 1) / columns + 1;
        const double width = 2.2 * length;
        const double height = 1.7 * length;
        std::vector looks(runners_.size(), Look::rods);
        looks.resize(2 * runners_.size(), Look::ground);
        picture.arrange(looks);
        for (int k = 0; k < std::ssize(runners_); ++k) {
            Model& model = *runners_[k].model;
            const std::vector<double> probes = model.sample_probes(); // The fitness, and then the centre of mass.
            const double floor = creature_->body.ground_outline(probes[1], probes[1] + length).front()[1];
            const int row = k / columns;
            const Triple middle{(k % columns + 0.5) * width, (rows - 1 - row) * height + 0.25 * length, 0};
            Layer& rods = picture.layers[k];
            Layer& ground = picture.layers[runners_.size() + k];
            model.snapshot(rods.frame);
            ground.frame = track(probes[1] - 0.45 * width, probes[1] + 0.45 * width, length / 4);
            rods.offset = ground.offset = {middle[0] - probes[1], middle[1] - floor, 0};
            rods.label = fmt::format("{}: {:.1f} m", runners_[k].name, probes[0]);
            rods.label_at = {middle[0], middle[1] - 0.2 * length, 0};
        }
        picture.bounds = {{}, {columns * width, rows * height, 0}};
    }

private:
    struct Runner {
        std::string name;
        std::function<std::unique_ptr<Model>()> make;
        std::unique_ptr<Model> model{};
    };

    void line_up() {
        for (Runner& runner : runners_) {
            runner.model = runner.make();
        }
    }

    /// The ground, with a tick at every `pitch` to show it move.
    [[nodiscard]] Frame track(double left, double right, double pitch) const {
        std::vector<double> points;
        FrameCells lines;
        const auto add = [&](const std::array<double, 2>& from, const std::array<double, 2>& to) {
            const auto first = static_cast<int>(lines.corners.size());
            lines.corners.insert(lines.corners.end(), {first, first + 1});
            points.insert(points.end(), {from[0], from[1], 0, to[0], to[1], 0});
        };
        const auto outline = creature_->body.ground_outline(left, right);
        for (std::size_t k = 1; k < outline.size(); ++k) {
            add(outline[k - 1], outline[k]);
        }
        for (int tick = 1; tick <= (right - left) / pitch; ++tick) {
            const double x = (std::floor(left / pitch) + tick) * pitch;
            const double y = creature_->body.ground_outline(x, x + pitch).front()[1];
            add({x, y}, {x, y - pitch / 5});
        }
        return {0, {"points", 3, points}, {}, lines};
    }

    std::vector<InputFile> genomes_;
    std::shared_ptr<const search::Creature> creature_;
    std::vector<Runner> runners_;
    double time_ = 0;
};

} // namespace

std::unique_ptr<Show> make_gait_show(const Simulation& simulation, const std::vector<InputFile>& genomes) {
    return std::make_unique<GaitShow>(simulation, genomes);
}

} // namespace krene::app
