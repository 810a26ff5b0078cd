#include <krene/autodiff/training/objective.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace krene {
namespace {

/// A time at which a term looks at the run: `blend` of the way from one step to another.
struct Instant {
    std::int64_t before;
    std::int64_t after;
    double blend;
    double share;                     ///< In a mean.
    std::span<const double> expected; ///< Empty if nothing is.
};

std::int64_t last_step(const Trace& trace) {
    std::int64_t last = trace.steps() - 1;
    while (last > 0 && trace.time(last) == trace.time(last - 1)) {
        --last;
    }
    return last;
}

std::vector<Instant> instants_of(const ObjectiveTerm& term, const Trace& trace) {
    const std::int64_t last = last_step(trace);
    std::vector<Instant> instants;
    if (term.measurements.empty()) {
        for (std::int64_t step = 0; step <= last; ++step) {
            const double span = trace.time(std::min(step + 1, last)) - trace.time(std::max<std::int64_t>(step - 1, 0));
            instants.push_back({step, step, 0, last == 0 ? 1 : span / (2 * trace.time(last)), term.goal});
        }
    }
    std::int64_t before = 0;
    for (const auto& [time, values] : term.measurements) {
        while (before + 1 < last && trace.time(before + 1) <= time) {
            ++before;
        }
        const double blend = (time - trace.time(before)) / (trace.time(before + 1) - trace.time(before));
        instants.push_back({before, before + 1, blend, 1 / static_cast<double>(term.measurements.size()), values});
    }
    return instants;
}

/// The term's number for the columns in `values`, which it replaces with the number's derivative by them.
double measure(std::span<double> values, std::span<const double> expected) {
    if (expected.empty() && values.size() == 1) {
        const double value = values[0];
        values[0] = 1;
        return value;
    }
    double squares = 0;
    int count = 0;
    for (std::size_t c = 0; c < values.size(); ++c) {
        const double from = expected.empty() ? 0 : expected[c];
        values[c] = std::isnan(from) ? 0 : values[c] - from;
        count += std::isnan(from) ? 0 : 1;
        squares += values[c] * values[c];
    }
    const double length = std::sqrt(squares);
    for (double& value : values) {
        value *= expected.empty() ? (length > 0 ? 1 / length : 0) : 2.0 / count;
    }
    return expected.empty() ? length : squares / count;
}

/// Every reduction is a weighted sum of the numbers. These are its weights.
std::vector<double> shares_of(Reduction reduction, std::span<const Instant> instants, std::span<const double> numbers) {
    std::vector<double> shares(numbers.size());
    switch (reduction) {
    case Reduction::min:
        shares[std::ranges::min_element(numbers) - numbers.begin()] = 1;
        break;
    case Reduction::max:
        shares[std::ranges::max_element(numbers) - numbers.begin()] = 1;
        break;
    case Reduction::mean:
        std::ranges::transform(instants, shares.begin(), &Instant::share);
        break;
    case Reduction::final:
        shares.back() = 1;
        break;
    }
    return shares;
}

double value_of(const ObjectiveTerm& term, const ObservedColumns& observed, const Trace& trace, Trace* by_trace) {
    std::vector<std::size_t> columns(term.columns.size());
    std::ranges::transform(term.columns, columns.begin(), [&](const auto& name) { return observed.find(name); });
    const std::vector<Instant> instants = instants_of(term, trace);

    std::vector<double> numbers(instants.size());
    std::vector<double> slopes(instants.size() * columns.size());
    for (std::size_t i = 0; i < instants.size(); ++i) {
        const Instant& at = instants[i];
        const std::span<double> values = part_of(slopes, i, columns.size());
        for (std::size_t c = 0; c < columns.size(); ++c) {
            values[c] = ((1 - at.blend) * trace[at.before][columns[c]]) + (at.blend * trace[at.after][columns[c]]);
        }
        numbers[i] = measure(values, at.expected);
    }

    const std::vector<double> shares = shares_of(term.reduction, instants, numbers);
    double value = 0;
    for (std::size_t i = 0; i < instants.size(); ++i) {
        value += shares[i] * numbers[i]; // Even with no share, so that a NaN shows.
        for (std::size_t c = 0; by_trace != nullptr && c < columns.size(); ++c) {
            const double by_value = term.weight * shares[i] * slopes[(i * columns.size()) + c];
            (*by_trace)[instants[i].before][columns[c]] += (1 - instants[i].blend) * by_value;
            (*by_trace)[instants[i].after][columns[c]] += instants[i].blend * by_value;
        }
    }
    return value;
}

} // namespace

Score score_of(const Objective& objective, const ObservedColumns& columns, const Trace& trace, Trace* by_trace) {
    Score score;
    for (const ObjectiveTerm& term : objective) {
        score.terms.push_back(value_of(term, columns, trace, by_trace));
        score.loss += term.weight * score.terms.back();
    }
    return score;
}

} // namespace krene
