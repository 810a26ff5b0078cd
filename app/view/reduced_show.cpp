#include <krene/app/view/show.hpp>

#include <krene/app/reduce/job.hpp>
#include <krene/app/reduce/results.hpp>
#include <krene/physics/elastic/elastic.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace krene::app {
namespace {

using elastic::Problem;
using linear::Vector;

/// A saved model that does not serve this scene keeps only its basis, since its cubature may name other elements.
reduced::Model model_for(const ReduceJob& job) {
    if (!job.saved) {
        return reduced::Reduction(*job.problem, job.settings).model();
    }
    reduced::Model model = *job.saved;
    if (!judge(model, *job.problem, job.problem->values, HUGE_VAL).system) {
        model.cubature.reset();
    }
    return model;
}

/// From left to right: one vector of the basis, which swings once a second, the reduced solution and the full one.
class ReducedShow final : public Show {
public:
    explicit ReducedShow(const Simulation& simulation)
        : problem_(simulation.reduce->problem), model_(model_for(*simulation.reduce)), values_(problem_->values),
          backdrop_(simulation.backdrop), reduced_(*problem_, model_.basis, model_.cubature), full_(*problem_) {
        if (problem_->definition.time || rigid_modes(*problem_).cols() == 0) {
            for (elastic::System* system : std::initializer_list<elastic::System*>{&reduced_, &full_}) {
                Side& side = sides_.emplace_back(Side{system, elastic::Integrator(*system).zero()});
                side.motion.now.a = problem_->unloaded;
                if (problem_->definition.time) {
                    side.motion = elastic::Integrator(*system).advance(0, side.motion, values_);
                }
            }
        }
    }

    void retune(const Simulation& simulation) override {
        values_ = simulation.reduce->problem->values;
        backdrop_ = simulation.backdrop;
        tuned_at_ = steps_;
    }

    [[nodiscard]] double time() const override {
        return static_cast<double>(steps_) * (problem_->definition.time ? *problem_->definition.time->step : 1.0 / 60);
    }
    [[nodiscard]] std::int64_t particles() const override { return problem_->pattern.rows(); }
    [[nodiscard]] int modes() const override { return static_cast<int>(model_.basis.cols()); }

    /// In statics the full solve waits until the sliders rest, so that the reduced one can follow them.
    void step(double /*target*/, const Touch& /*hand*/) override {
        ++steps_;
        for (Side& side : sides_) {
            elastic::Setting& now = side.motion.now;
            if (problem_->definition.time) {
                side.motion = elastic::Integrator(*side.system).advance(steps_, side.motion, values_);
                side.frame.reset();
            } else if (now.a != values_ && (side.system == &reduced_ || steps_ > tuned_at_ + 10)) {
                now = {equilibrium(*side.system, now, values_), values_};
                side.frame.reset();
            }
        }
    }

    void draw(Picture& picture, const Wishes& wishes) override {
        std::vector looks(1 + sides_.size(), Look::soft_body);
        looks.resize(1 + 2 * sides_.size(), Look::obstacles);
        picture.arrange(looks);
        const Box& rest = backdrop_.bounds;
        const double pitch = rest.max[0] - rest.min[0] + 0.2 * problem_->size;
        const auto place = [&](std::size_t layer, std::size_t column, std::string label) {
            Layer& placed = picture.layers[layer];
            placed.offset = {static_cast<double>(column) * pitch, 0, 0};
            placed.label = std::move(label);
            placed.label_at = {(rest.min[0] + rest.max[0]) / 2 + placed.offset[0], rest.min[1], rest.min[2]};
            placed.label_at[backdrop_.up] -= 0.09 * problem_->size;
            return &placed.frame;
        };
        const int mode = std::clamp(wishes.mode, 0, modes() - 1);
        *place(sides_.size(), 0,
               mode < model_.frequencies.size() ? fmt::format("mode {}, {:.3g} Hz", mode + 1, model_.frequencies[mode])
                                                : fmt::format("direction {} of {}", mode + 1, modes())) =
            swinging(mode);
        for (std::size_t k = 0; k < sides_.size(); ++k) {
            Side& side = sides_[k];
            if (!side.frame) {
                fill_frame(side.frame.emplace(), full_, {side.system->lifted(side.motion.now.x), side.motion.now.a});
            }
            *place(k, k + 1, k == 0 ? reduced_label() : "full") = *side.frame;
            *place(sides_.size() + 1 + k, k + 1, "") = backdrop_.obstacle_frame();
        }
        picture.bounds.max[0] += static_cast<double>(sides_.size()) * pitch;
        for (int axis = 0; axis < backdrop_.dimensions; ++axis) {
            picture.bounds.min[axis] -= 0.12 * problem_->size;
            picture.bounds.max[axis] += 0.12 * problem_->size;
        }
    }

private:
    struct Side {
        elastic::System* system;
        elastic::Motion motion;
        std::optional<Frame> frame{};
    };

    [[nodiscard]] std::string reduced_label() const {
        const elastic::Setting& near = sides_[0].motion.now;
        const elastic::Setting& truth = sides_[1].motion.now;
        const double reach = full_.length(truth.x);
        return near.a == truth.a && reach > problem_->length_of(1e-9)
                   ? fmt::format("reduced, {:.2f}% off", 100 * full_.length(reduced_.lifted(near.x) - truth.x) / reach)
                   : "reduced";
    }

    /// Its fields stay those of the widest swing.
    Frame swinging(int mode) {
        if (std::exchange(mode_, mode) != mode) {
            fill_frame(widest_, full_, enlarged_mode(model_, *problem_, mode));
        }
        Frame frame = widest_;
        auto& points = std::get<std::vector<double>>(frame.points.values);
        const auto& displacements = std::get<std::vector<double>>(frame.fields[0].values);
        const double share = std::cos(2 * std::numbers::pi * time()) - 1;
        for (std::size_t k = 0; k < points.size(); ++k) {
            points[k] += share * displacements[k];
        }
        return frame;
    }

    std::shared_ptr<const Problem> problem_;
    reduced::Model model_;
    Vector values_;
    Backdrop backdrop_;
    reduced::ReducedSystem reduced_;
    elastic::FullSystem full_;
    std::vector<Side> sides_; ///< None for a free body without time, which has no equilibrium.
    std::int64_t steps_ = 0;
    std::int64_t tuned_at_ = 0;
    int mode_ = -1;
    Frame widest_;
};

} // namespace

std::unique_ptr<Show> make_reduced_show(const Simulation& simulation) {
    return std::make_unique<ReducedShow>(simulation);
}

} // namespace krene::app
