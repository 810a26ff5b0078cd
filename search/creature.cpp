#include <krene/search/creature.hpp>

#include <krene/core/error.hpp>
#include <krene/physics/linkage/dynamics.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace krene::search {
namespace {

/// The defaults follow the figure's size, and not the step, so that a shorter step simulates the same creature.
void complete(Behavior& behavior, const linkage::Plan& body) {
    Checker::check_range("behavior.pairs", behavior.pairs, GenomeLayout::min_pairs, GenomeLayout::max_pairs);
    behavior.interval = behavior.interval.value_or(std::max(20 * body.default_step(), body.step()));
    Checker::check_range("behavior.interval", *behavior.interval, body.step(), 1e9);

    const double scale = body.time_scale();
    const auto& range =
        behavior.time_constants.emplace(behavior.time_constants.value_or(std::vector{scale / 4, scale}));
    if (range.size() != 2) {
        throw InputError("behavior.time_constants", "expected two: the least and the greatest");
    }
    Checker::check_range("behavior.time_constants[0]", range[0], 1e-9, 1e9);
    Checker::check_range("behavior.time_constants[1]", range[1], range[0], 1e9);
}

/// Whether every other point starts well clear of the ground, once the lowest is on it.
bool starts_on(const std::vector<int>& feet, const linkage::Plan& body) {
    const linkage::Dynamics<double> dynamics(body);
    linkage::State<double> state{};
    dynamics.start(state);
    for (int i = 0; i < dynamics.skeleton.points(); ++i) {
        const double height = dynamics.terrain.around(state.point(i)).height - body.definition.start.height;
        if (std::ranges::count(feet, i) == 0 && height < body.figure.length() / 100) {
            return false;
        }
    }
    return true;
}

std::vector<int> complete(Goal& goal, const linkage::Plan& body) {
    std::vector<int> feet;
    for (const std::string& name : goal.feet.value_or(std::vector<std::string>())) {
        const std::string key = fmt::format("goal.feet[{}]", feet.size());
        feet.push_back(body.figure.point_named(key, name));
        if (std::ranges::count(feet, feet.back()) > 1) {
            throw InputError(key, fmt::format("\"{}\" is named twice", name));
        }
    }
    if (feet.empty() && (goal.measure == Measure::feet || goal.only_feet.value_or(false))) {
        throw InputError("goal.feet", "this goal needs the names of the points that are feet");
    }
    goal.only_feet = goal.only_feet.value_or(goal.measure == Measure::feet && starts_on(feet, body));
    if (*goal.only_feet && !starts_on(feet, body)) {
        throw InputError("goal.only_feet", "the figure does not start on its feet alone, so nothing would count");
    }
    return feet;
}

} // namespace

std::vector<std::string> Creature::sense_names() const {
    std::vector<std::string> names;
    names.reserve(layout().senses());
    for (int joint = 0; joint < body.figure.joints(); ++joint) {
        names.push_back("angle." + body.figure.links[joint + 1].name);
    }
    for (const std::string& point : body.figure.points) {
        names.push_back("force." + point);
    }
    names.insert(names.end(), {"height", "vertical_speed"});
    return names;
}

Creature Creature::with_step_times(double factor) const {
    Creature other = *this;
    other.body.definition.time.step = factor * body.step();
    return other;
}

Genome Creature::inert_genome() const {
    const GenomeLayout genes = layout();
    Genome genome(genes.size());
    for (int pair = 0; pair < genes.pairs; ++pair) {
        std::fill_n(&genome[genes.sharpness(pair, 0)], genes.senses(), GenomeLayout::min_sharpness); // W = 0
        genome[genes.time_constant(pair)] = behavior.time_constants->back();
    }
    return genome;
}

Creature make_creature(const linkage::Definition& definition, const Behavior& behavior, const Goal& goal) {
    Creature creature{.body = linkage::plan(definition), .behavior = behavior, .goal = goal, .feet = {}};
    complete(creature.behavior, creature.body);
    creature.feet = complete(creature.goal, creature.body);
    return creature;
}

} // namespace krene::search
