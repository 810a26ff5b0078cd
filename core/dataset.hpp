#pragma once

#include <krene/core/error.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace krene {

/// An array whose last index varies fastest, or text. A number has no shape.
struct Dataset {
    std::vector<std::size_t> shape;
    std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<float>, std::string> values;
};

/// By name.
using Datasets = std::map<std::string, Dataset>;

inline void require_whole(bool is_whole, const std::string& name) {
    if (!is_whole) {
        throw InputError("\"" + name + "\" is missing or malformed");
    }
}

/// Throws InputError unless there is such a dataset, of this type.
template <class Value, class Values = std::conditional_t<std::is_same_v<Value, char>, std::string, std::vector<Value>>>
const Values& values_in(const Datasets& datasets, const std::string& name) {
    require_whole(datasets.contains(name) && std::holds_alternative<Values>(datasets.at(name).values), name);
    return std::get<Values>(datasets.at(name).values);
}

} // namespace krene
