#pragma once

#include <krene/core/batch.hpp>

#include <map>

namespace krene {

/// A batch's named parameters and their values in each world.
class Parameters {
public:
    explicit Parameters(int worlds) : worlds_(worlds) {}

    /// Without `values` it starts as zeros, which take no memory.
    void declare(const Batch::Parameter& parameter, std::vector<double> values = {});

    [[nodiscard]] const std::vector<Batch::Parameter>& list() const { return list_; }

    /// Empty if it is all zeros and has never been set. These throw InputError for an unknown name or world.
    [[nodiscard]] std::span<const double> held(std::string_view name, int world) const;
    [[nodiscard]] std::vector<double> get(std::string_view name, int world) const;
    void set(std::string_view name, int world, std::span<const double> values);

private:
    [[nodiscard]] std::size_t find(std::string_view name, int world) const;

    int worlds_;
    std::vector<Batch::Parameter> list_;
    std::vector<std::vector<double>> initial_;
    std::map<std::pair<std::size_t, int>, std::vector<double>> changed_; ///< By parameter and world.
};

/// The first components of a vector, as a parameter's values.
template <class Vector>
std::vector<double> leading(int count, const Vector& vector) {
    return {&vector[0], &vector[0] + count};
}

} // namespace krene
