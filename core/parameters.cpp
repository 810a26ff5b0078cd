#include <krene/core/parameters.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace krene {

void Parameters::declare(const Batch::Parameter& parameter, std::vector<double> values) {
    list_.push_back(parameter);
    initial_.push_back(std::move(values));
}

std::size_t Parameters::find(std::string_view name, int world) const {
    if (world < 0 || world >= worlds_) {
        throw InputError(fmt::format("there is no world {} in a batch of {}", world, worlds_));
    }
    std::string names;
    for (std::size_t k = 0; k < list_.size(); ++k) {
        if (list_[k].name == name) {
            return k;
        }
        names += (k == 0 ? "" : ", ") + list_[k].name;
    }
    throw InputError(fmt::format("there is no parameter \"{}\"; this model has {}", name, names));
}

std::span<const double> Parameters::held(std::string_view name, int world) const {
    const std::size_t k = find(name, world);
    const auto changed = changed_.find({k, world});
    return changed != changed_.end() ? changed->second : initial_[k];
}

std::vector<double> Parameters::get(std::string_view name, int world) const {
    const std::span<const double> given = held(name, world);
    std::vector<double> values(given.begin(), given.end());
    values.resize(static_cast<std::size_t>(list_[find(name, world)].size));
    return values;
}

void Parameters::set(std::string_view name, int world, std::span<const double> values) {
    const std::size_t k = find(name, world);
    const Batch::Parameter& parameter = list_[k];
    if (std::ssize(values) != parameter.size) {
        throw InputError(parameter.name, fmt::format("has {} values, not {}", parameter.size, values.size()));
    }
    const auto is_valid = [&](double value) { return std::isfinite(value) && (!parameter.positive || value > 0); };
    if (!std::all_of(values.begin(), values.end(), is_valid)) {
        throw InputError(parameter.name, parameter.positive ? "must be positive and finite" : "must be finite");
    }
    changed_[{k, world}].assign(values.begin(), values.end());
}

} // namespace krene
