#include <krene/autodiff/training/steering.hpp>

#include <algorithm>

namespace krene {

Steering::Steering(std::span<const Trial> trials, const ObservedColumns& columns, int controls)
    : trials_(trials), columns_(columns), controls_(controls) {
    for (std::size_t world = 0; world < trials.size(); ++world) {
        const Controller* controller = trials[world].controller;
        if (controller == nullptr) {
            continue;
        }
        if (world == 0 || controller != trials[world - 1].controller) {
            groups_.push_back({&controller->network, Senses(*controller, columns, controls), world, world});
        }
        ++groups_.back().end;
    }
}

std::vector<double> Steering::Group::inputs(std::int64_t step, std::span<const Trace> traces) const {
    std::vector<double> values;
    for (std::size_t world = first; world < end; ++world) {
        senses.append_inputs(traces[world][step - 1], values);
    }
    return values;
}

std::vector<double> Steering::controls(std::int64_t step, std::span<const Trace> traces) {
    std::vector<double> values(trials_.size() * controls_);
    if (step == 0) {
        return values;
    }
    for (Group& group : groups_) {
        if (group.outputs.empty() || !group.senses.is_steady()) {
            group.outputs = group.network->evaluate(group.inputs(step, traces));
        }
        std::ranges::copy(group.outputs, &values[group.first * controls_]);
    }
    for (std::size_t world = 0; world < trials_.size(); ++world) {
        const std::vector<double>& added = trials_[world].controls;
        for (std::size_t c = 0; c < controls_ && (step * controls_) + c < added.size(); ++c) {
            values[(world * controls_) + c] += added[(step * controls_) + c];
        }
    }
    return values;
}

void Steering::feed_back(std::int64_t step, std::span<const Trace> traces, std::span<const double> by_controls,
                         std::span<Trace> by_traces) const {
    for (const Group& group : groups_) {
        if (step == 0 || !group.senses.has_feedback()) {
            continue;
        }
        const std::vector<double> by_inputs = group.network->pull_back(
            group.inputs(step, traces),
            by_controls.subspan(group.first * controls_, (group.end - group.first) * controls_));
        for (std::size_t world = group.first; world < group.end; ++world) {
            group.senses.pull_back(part_of(by_inputs, world - group.first, group.network->widths.front()),
                                   by_traces[world][step - 1]);
        }
    }
}

void Steering::pull_back(std::size_t world, const Trace& trace, TrialGradient& gradient) const {
    if (trials_[world].controller == nullptr) {
        return;
    }
    const Group& group = *std::ranges::find_if(groups_, [&](const Group& other) { return world < other.end; });

    // The steps are the samples of one product. With steady inputs they are all one sample.
    const std::size_t samples = group.senses.is_steady() ? 1 : trace.steps() - 1;
    std::vector<double> inputs;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        group.senses.append_inputs(trace[static_cast<std::int64_t>(sample)], inputs);
    }
    std::vector<double> by_outputs(samples * controls_);
    for (std::size_t i = controls_; i < gradient.controls.size(); ++i) {
        by_outputs[(i - controls_) % by_outputs.size()] += gradient.controls[i];
    }
    gradient.weights.assign(group.network->weights.size(), 0);
    const std::vector<double> by_inputs = group.network->pull_back(inputs, by_outputs, gradient.weights);

    std::vector<double> by_observation(columns_.size());
    for (std::size_t sample = 0; sample < samples; ++sample) {
        group.senses.pull_back(part_of(by_inputs, sample, group.network->widths.front()), by_observation);
    }
    for (std::size_t column = columns_.first_target(); column < columns_.size(); ++column) {
        gradient.parameters.at(target_parameter)[column - columns_.first_target()] += by_observation[column];
    }
}

} // namespace krene
