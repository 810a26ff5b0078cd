#include <krene/autodiff/training/rollout.hpp>

#include <krene/autodiff/training/steering.hpp>
#include <krene/core/runtime.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace krene {
namespace {

std::size_t target_axes(const Batch& batch) {
    const std::vector<Batch::Parameter> parameters = batch.parameters();
    const auto target = std::ranges::find(parameters, target_parameter, &Batch::Parameter::name);
    return target == parameters.end() ? 0 : target->size;
}

/// Calls `visit` with each list of numbers in a result. A score's is its terms, and then its loss.
void for_each_list(const Batch& /*batch*/, Score& score, const std::function<void(std::vector<double>&)>& visit) {
    score.terms.push_back(score.loss);
    visit(score.terms);
    score.loss = score.terms.back();
    score.terms.pop_back();
}

void for_each_list(const Batch& batch, TrialGradient& gradient,
                   const std::function<void(std::vector<double>&)>& visit) {
    for_each_list(batch, gradient.score, visit);
    visit(gradient.weights);
    visit(gradient.controls);
    for (const Batch::Parameter& parameter : batch.parameters()) {
        visit(gradient.parameters[parameter.name]);
    }
}

} // namespace

/// One run of the batch from its start, and what has been seen of it.
class Rollout::Run {
public:
    Run(const Rollout& owner, std::span<const Trial> trials)
        : owner_(owner), batch_(owner.batch_), columns_(owner.columns_), steering_(trials, columns_, batch_.controls()),
          traces_(trials.size(), Trace(columns_.size())), targets_(trials.size()) {
        for (int world = 0; columns_.size() > columns_.first_target() && world < batch_.worlds(); ++world) {
            targets_[world] = batch_.parameter(target_parameter, world);
        }
        batch_.start();
    }

    [[nodiscard]] std::int64_t steps() const { return traces_.front().steps(); }

    /// Goes to the end, keeping no history.
    void finish() {
        for (int from = 0; steps() == 0 || !batch_.finished(); from = 1 - from) {
            forward(steps(), {.from = from, .to = 1 - from});
        }
    }

    void forward(std::int64_t step, Batch::Slots slots) {
        owner_.stop_if_asked();
        if (step < steps()) {
            batch_.replay(step, slots);
            return;
        }
        batch_.step(slots, steering_.controls(step, traces_));
        const std::vector<double> times = batch_.times();
        const std::vector<double> probes = batch_.sample_probes();
        for (std::size_t world = 0; world < traces_.size(); ++world) {
            traces_[world].append(times[world], part_of(probes, world, columns_.probes()), targets_[world]);
        }
    }

    void backward(std::int64_t step, Batch::Slots slots) {
        owner_.stop_if_asked();
        if (gradients_.empty()) {
            turn_back();
        }
        std::vector<double> by_probes;
        for (const Trace& by_trace : by_traces_) {
            const auto own = by_trace[step].subspan(ObservedColumns::first_probe, columns_.probes());
            by_probes.insert(by_probes.end(), own.begin(), own.end());
        }
        const std::vector<double> by_controls = batch_.reverse(step, slots, by_probes);
        steering_.feed_back(step, traces_, by_controls, by_traces_);
        for (std::size_t world = 0; world < gradients_.size(); ++world) {
            std::ranges::copy(part_of(by_controls, world, batch_.controls()),
                              part_of(gradients_[world].controls, step, batch_.controls()).begin());
        }
    }

    [[nodiscard]] Score score(std::size_t world, Trace* by_trace = nullptr) const {
        return score_of(owner_.objective_, columns_, traces_[world], by_trace);
    }

    /// Once per world, after step 0 has been reversed.
    TrialGradient take_gradient(std::size_t world) {
        TrialGradient gradient = std::move(gradients_[world]);
        for (const Batch::Parameter& parameter : batch_.parameters()) {
            gradient.parameters[parameter.name] = batch_.gradient(parameter.name, static_cast<int>(world));
        }
        steering_.pull_back(world, traces_[world], gradient);
        return gradient;
    }

private:
    void turn_back() {
        by_traces_.assign(traces_.size(), Trace(columns_.size(), steps()));
        gradients_.resize(traces_.size());
        for (std::size_t world = 0; world < traces_.size(); ++world) {
            gradients_[world].score = score(world, &by_traces_[world]);
            gradients_[world].controls.resize(steps() * batch_.controls());
        }
    }

    const Rollout& owner_;
    Batch& batch_;
    const ObservedColumns& columns_;
    Steering steering_;
    std::vector<Trace> traces_;
    std::vector<std::vector<double>> targets_;
    std::vector<Trace> by_traces_;
    std::vector<TrialGradient> gradients_;
};

Rollout::Rollout(Batch& batch, Objective objective, const Limits& limits)
    : batch_(batch), objective_(std::move(objective)), columns_(batch.probe_columns(), target_axes(batch)),
      budget_(limits.memory.value_or(available_memory() / 2)), stop_(limits.stop), ranks_(limits.ranks) {
    Storage::within(budget_, batch.footprint(), batch.step_count().value_or(2));
}

template <class Result>
std::vector<Result> Rollout::spread(std::vector<Trial> trials,
                                    std::vector<Result> (Rollout::*here)(std::vector<Trial>)) {
    if (!ranks_.are_several()) {
        return (this->*here)(std::move(trials));
    }
    const Share share = ranks_.share_of(std::ssize(trials));
    Ranks::Lists lists;
    ranks_.together([&] {
        if (share.size() > 0) {
            for (Result& result : (this->*here)({trials.begin() + share.first, trials.begin() + share.last})) {
                for_each_list(batch_, result, [&](const std::vector<double>& list) { lists.push_back(list); });
            }
        }
    });
    lists = ranks_.concatenate_lists(lists);
    std::vector<Result> results(trials.size());
    auto next = lists.begin();
    for (Result& result : results) {
        for_each_list(batch_, result, [&](std::vector<double>& list) { list = std::move(*next++); });
    }
    return results;
}

std::vector<Score> Rollout::score(std::vector<Trial> trials) {
    return spread(std::move(trials), &Rollout::score_here);
}

std::vector<TrialGradient> Rollout::differentiate(std::vector<Trial> trials) {
    return spread(std::move(trials), &Rollout::differentiate_here);
}

std::vector<Score> Rollout::score_here(std::vector<Trial> trials) {
    std::vector<Score> scores(trials.size());
    prepare(trials);
    Run run(*this, trials);
    run.finish();
    for (std::size_t world = 0; world < scores.size(); ++world) {
        scores[world] = run.score(world);
    }
    return scores;
}

std::vector<TrialGradient> Rollout::differentiate_here(std::vector<Trial> trials) {
    std::vector<TrialGradient> gradients(trials.size());
    prepare(trials);
    std::optional<std::int64_t> steps = batch_.step_count();
    if (!steps) {
        Run counting(*this, trials);
        counting.finish();
        steps = counting.steps();
    }

    const Storage storage = make_room(*steps);
    Run run(*this, trials);
    walk_there_and_back(
        *steps, storage, [&](std::int64_t step, Batch::Slots slots) { run.forward(step, slots); },
        [&](std::int64_t step, Batch::Slots slots) { run.backward(step, slots); });
    for (std::size_t world = 0; world < gradients.size(); ++world) {
        gradients[world] = run.take_gradient(world);
    }
    return gradients;
}

Storage Rollout::storage_for(std::int64_t steps) const {
    return Storage::within(budget_, batch_.footprint(), steps);
}

const std::vector<double>& Rollout::original(const std::string& parameter) {
    if (!originals_.contains(parameter)) {
        originals_.emplace(parameter, batch_.parameter(parameter, 0));
    }
    return originals_.at(parameter);
}

void Rollout::prepare(std::vector<Trial>& trials) {
    if (trials.empty() || std::ssize(trials) > batch_.worlds()) {
        throw std::invalid_argument("a rollout takes from one trial to as many as its batch has worlds");
    }
    trials.resize(batch_.worlds(), Trial(trials.back()));
    for (const Trial& trial : trials) {
        for (const auto& [name, values] : trial.parameters) {
            original(name);
        }
    }
    for (int world = 0; world < batch_.worlds(); ++world) {
        for (const auto& [name, usual] : originals_) {
            const auto own = trials[world].parameters.find(name);
            batch_.set_parameter(name, world, own == trials[world].parameters.end() ? usual : own->second);
        }
    }
}

Storage Rollout::make_room(std::int64_t steps) {
    const Storage needed = storage_for(steps);
    if (needed.states > allocated_.states || needed.records > allocated_.records) {
        // Adaptive runs differ a little in length. Some slack keeps each longer one from allocating again.
        const Storage roomy = storage_for(batch_.step_count() ? steps : steps + (steps / 8));
        const Storage room = roomy.states >= needed.states && roomy.records >= needed.records ? roomy : needed;
        batch_.allocate(room.states, room.records);
        allocated_ = room;
    }
    return needed;
}

void Rollout::stop_if_asked() const {
    if (stop_ != nullptr && *stop_) {
        throw Interrupted("interrupted");
    }
}

} // namespace krene
