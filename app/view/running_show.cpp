#include <krene/app/view/show.hpp>

#include <krene/core/io/contour.hpp>
#include <krene/core/saved_state.hpp>

namespace krene::app {
namespace {

class RunningShow final : public Show {
public:
    explicit RunningShow(const Simulation& simulation) { retune(simulation); }

    void retune(const Simulation& simulation) override {
        std::unique_ptr<Model> next = simulation.make_model();
        if (model_) {
            SavedState(*model_).load_into(*next);
        }
        model_ = std::move(next);
        backdrop_ = simulation.backdrop;
        obstacles_ = backdrop_.obstacle_frame();
    }

    [[nodiscard]] double time() const override { return model_->time(); }
    [[nodiscard]] bool reached(double target) const override { return model_->reached(target); }
    [[nodiscard]] std::int64_t particles() const override { return model_->particles(); }

    void step(double target, const Touch& hand) override {
        model_->touch(hand);
        model_->step(target);
    }

    void draw(Picture& picture, const Wishes& wishes) override {
        enum Place : std::uint8_t { matter, obstacles, taps, bodies, surface };
        picture.arrange({backdrop_.look, Look::obstacles, Look::props, Look::bodies, Look::surface});
        model_->snapshot(picture.layers[matter].frame);
        picture.layers[obstacles].frame = obstacles_;
        picture.layers[taps].frame = backdrop_.tap_frame();
        if (!backdrop_.bodies.empty()) {
            model_->snapshot_series(1, picture.layers[bodies].frame);
        }
        picture.layers[surface].frame = {};
        picture.metaballs.reset();
        picture.hides_particles =
            backdrop_.look == Look::particles && wishes.surface.value_or(backdrop_.starts_with_surface);
        if (picture.hides_particles && backdrop_.dimensions == 2) {
            picture.metaballs = splat_metaballs(picture.layers[matter].frame, 2, backdrop_.grain);
        } else if (picture.hides_particles) {
            append(picture.layers[surface].frame,
                   io::fluid_surface(picture.layers[matter].frame, 3, backdrop_.grain).mesh, 0);
        }
    }

private:
    std::unique_ptr<Model> model_;
    Backdrop backdrop_;
    Frame obstacles_;
};

} // namespace

std::unique_ptr<Show> make_running_show(const Simulation& simulation) {
    return std::make_unique<RunningShow>(simulation);
}

} // namespace krene::app
