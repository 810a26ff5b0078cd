#include <krene/core/clocked_batch.hpp>

#include <krene/core/error.hpp>

#include <algorithm>

namespace krene {

ClockedBatch::ClockedBatch(int worlds, double end, std::optional<double> fixed_step)
    : end_(end), fresh_clock_(fixed_step), clocks_(worlds, fresh_clock_), parameters_(worlds) {}

std::vector<double> ClockedBatch::parameter(std::string_view name, int world) const {
    return parameters_.get(name, world);
}

void ClockedBatch::set_parameter(std::string_view name, int world, std::span<const double> values) {
    parameters_.set(name, world, values);
}

std::optional<std::int64_t> ClockedBatch::step_count() const {
    if (frozen_) {
        return std::ssize(last_whole_run_);
    }
    const std::optional<double> steps = fresh_clock_.steps_to(end_);
    return steps ? std::optional(static_cast<std::int64_t>(*steps) + 1) : std::nullopt;
}

void ClockedBatch::start() {
    std::fill(clocks_.begin(), clocks_.end(), fresh_clock_);
    log_.clear();
    begin();
}

bool ClockedBatch::finished() const {
    const auto is_done = [&](const Clock& clock) { return clock.reached(end_); };
    return frozen_ ? log_.size() >= last_whole_run_.size() : std::all_of(clocks_.begin(), clocks_.end(), is_done);
}

ClockedBatch::Step ClockedBatch::take_next(std::optional<double> target, Slots slots,
                                           std::span<const double> controls) {
    if (std::ssize(controls) != this->controls() * worlds()) {
        throw InputError("a step needs one value per world and control");
    }
    Step step = frozen_ ? last_whole_run_.at(log_.size()) : Step{};
    step.controls.assign(controls.begin(), controls.end());
    for (int world = 0; !frozen_ && world < worlds(); ++world) {
        Clock& clock = clocks_[world];
        const bool waits = log_.empty() || (!target && clock.reached(end_));
        step.lengths.push_back(waits ? 0 : clock.tick(target.value_or(end_), longest_stable_step(world)));
        step.times.push_back(clock.time());
        step.number = std::max(step.number, clock.steps());
    }
    prepare(step, slots);
    advance(step, slots);
    phases_.time("checks", [&] { inspect(step, slots); });
    return step;
}

void ClockedBatch::step_toward(double target, Slots slots, std::span<const double> controls) {
    take_next(target, slots, controls);
}

void ClockedBatch::step(Slots slots, std::span<const double> controls) {
    log_.push_back(take_next({}, slots, controls));
    if (!frozen_ && finished()) {
        last_whole_run_ = log_;
    }
}

void ClockedBatch::replay(std::int64_t step, Slots slots) {
    prepare(log_.at(step), slots);
    advance(log_.at(step), slots);
}

std::vector<double> ClockedBatch::reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) {
    if (!slots.record || by_probes.size() != probe_columns().size() * worlds()) {
        throw InputError("reversing a step needs its record, and one derivative per world and probe column");
    }
    prepare(log_.at(step), slots); // Sorting again takes less time than reading a stored index would save.
    std::vector<double> by_controls;
    phases_.time("adjoint", [&] { by_controls = step_back(log_.at(step), slots, by_probes); });
    return by_controls;
}

} // namespace krene
