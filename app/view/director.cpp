#include <krene/app/view/director.hpp>

#include <krene/app/reduce/job.hpp>

#include <algorithm>
#include <limits>

namespace krene::app {
namespace {

/// Those that `krene evolve` left beside its copy of the scene.
std::vector<InputFile> champions_beside(const std::filesystem::path& scene) {
    std::vector<std::filesystem::path> paths;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(scene.parent_path() / "champions", absent)) {
        if (entry.path().extension() == ".json") {
            paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    InputFiles files;
    for (const std::filesystem::path& path : paths) {
        files.read(path, "genome");
    }
    return files.files();
}

bool is_any_open(const std::vector<Backdrop::Spout>& taps, double time) {
    return std::ranges::any_of(taps, [&](const Backdrop::Spout& tap) {
        return (std::ranges::upper_bound(tap.schedule, time) - tap.schedule.begin()) % 2 == 1;
    });
}

} // namespace

Director::Director(const Options& options) : tuning_(options), album_(options, simulation()) {
    if (simulation().creature && simulation().genome_origin.empty()) {
        champions_ = champions_beside(options.scene);
    }
    status_ = {.title = simulation().title, .message = ""};
}

std::unique_ptr<Show> Director::show_of(const Simulation& scene) const {
    if (scene.creature) {
        return make_gait_show(scene, champions_);
    }
    return scene.reduce && scene.reduce->is_shown ? make_reduced_show(scene) : make_running_show(scene);
}

/// Returns whether the show has changed.
bool Director::meet(const Wishes& wishes) {
    const Requests& requests = wishes.requests;
    for (const auto& [knob, value] : requests.knobs) {
        tuning_.turn(knob, value);
    }
    const bool is_tuned = grip_.follow(wishes.drag, tuning_) || !requests.knobs.empty();
    if (requests.restore_defaults) {
        tuning_.restore_defaults();
    }
    const bool starts_again = requests.reset || requests.restore_defaults;
    if (starts_again) {
        tuning_.apply([&](const Simulation& next) { show_ = show_of(next); });
        grip_.let_go();
        due_ = 0;
        tally_ = {};
        status_.has_failed = false;
    } else if (is_tuned) {
        tuning_.apply([&](const Simulation& next) {
            if (!status_.has_failed) {
                show_->retune(next);
            }
        });
    }
    if ((starts_again || is_tuned) && !status_.has_failed) {
        status_.message.clear();
    }
    if (requests.save_scene) {
        tuning_.apply([&](const Simulation& next) { status_.message = "Saved " + album_.save(next).string(); });
    }
    return starts_again || is_tuned;
}

std::int64_t Director::advance(const Wishes& wishes, double elapsed) {
    const Stopwatch frame;
    const double budget = std::max(0.0155 - drawing_seconds_, 0.01);
    // A show that cannot keep up does not run into debt.
    due_ = wishes.paused ? show_->time()
                         : std::min(due_, show_->time() + 2 * frame_seconds) + wishes.pace * std::min(elapsed, 0.1);
    std::int64_t steps = 0;
    for (double last = 0;
         steps < wishes.requests.steps || (show_->time() < due_ && (steps == 0 || frame.seconds() + last < budget));
         ++steps) {
        const Stopwatch watch;
        Touch hand = grip_.touch(tuning_);
        hand.taps_open = wishes.taps_open;
        show_->step(std::numeric_limits<double>::infinity(), hand);
        last = watch.seconds();
    }
    return steps;
}

void Director::draw(Picture& picture, const Wishes& wishes) {
    const Backdrop& backdrop = simulation().backdrop;
    picture.dimensions = backdrop.dimensions;
    picture.up = backdrop.up;
    picture.bounds = backdrop.bounds;
    picture.has_walls = backdrop.look <= Look::birds;
    picture.has_hollow_body = backdrop.has_hollow_body;
    picture.grain = backdrop.grain;
    picture.time = show_->time();
    picture.target = simulation().target;
    show_->draw(picture, wishes);
}

void Director::update_status(const Wishes& wishes) {
    const Backdrop& backdrop = simulation().backdrop;
    status_.time = show_->time();
    status_.particles = show_->particles();
    status_.knobs = tuning_.knobs();
    status_.modes = show_->modes();
    if (backdrop.look == Look::particles) {
        status_.surface = wishes.surface.value_or(backdrop.starts_with_surface);
    }
    if (!backdrop.taps.empty()) {
        status_.taps_open = wishes.taps_open.value_or(is_any_open(backdrop.taps, status_.time));
    }
    if (const double seconds = tally_.watch.seconds(); seconds > 0.5) {
        status_.steps_per_second = tally_.steps / seconds;
        status_.frames_per_second = tally_.frames / seconds;
        status_.pace = (status_.time - tally_.time) / seconds;
        tally_ = {Stopwatch(), status_.time};
    }
}

bool Director::play_frame(Desk& desk) {
    const double elapsed = std::exchange(since_last_frame_, {}).seconds();
    const Wishes wishes = desk.take_wishes();
    bool has_changed = wishes.surface != last_wishes_.surface || wishes.mode != last_wishes_.mode;
    last_wishes_ = wishes;
    try {
        has_changed = meet(wishes) || has_changed;
    } catch (const std::exception& error) {
        status_.message = error.what();
    }
    try {
        const std::int64_t steps = status_.has_failed ? 0 : advance(wishes, elapsed);
        tally_.steps += static_cast<double>(steps);
        if (!status_.has_failed && (steps > 0 || has_changed)) {
            const Stopwatch watch;
            draw(picture_, wishes);
            grip_.locate(picture_);
            desk.post(picture_);
            drawing_seconds_ = watch.seconds();
            ++tally_.frames;
        }
    } catch (const std::exception& error) {
        status_.message = error.what();
        status_.has_failed = true;
    }
    update_status(wishes);
    desk.report(status_);
    return !wishes.quit;
}

void Director::play_until(double time, Picture& picture) {
    while (!show_->reached(time)) {
        show_->step(time, {});
    }
    due_ = show_->time();
    draw(picture, {});
}

} // namespace krene::app
