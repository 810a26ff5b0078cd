#include <krene/autodiff/training/trace.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace krene {

ObservedColumns::ObservedColumns(std::span<const std::string> probe_columns, std::size_t target_axes)
    : names_{"time"}, probes_(probe_columns.size()) {
    names_.insert(names_.end(), probe_columns.begin(), probe_columns.end());
    for (const char axis : std::string_view("xyz").substr(0, target_axes)) {
        names_.push_back(fmt::format("target.{}", axis));
    }
}

std::size_t ObservedColumns::find(std::string_view name) const {
    const auto match = std::ranges::find(names_, name);
    if (match == names_.end()) {
        throw InputError(fmt::format("the scene has no \"{}\"; it has {}", name, fmt::join(names_, ", ")));
    }
    return match - names_.begin();
}

void Trace::append(double time, std::span<const double> probes, std::span<const double> target) {
    values_.push_back(time);
    values_.insert(values_.end(), probes.begin(), probes.end());
    values_.insert(values_.end(), target.begin(), target.end());
}

} // namespace krene
