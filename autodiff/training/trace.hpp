#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace krene {

/// The columns of an observation, which is all that controllers and objectives see of a world at one time: "time",
/// the probes, and "target.x" onward.
class ObservedColumns {
public:
    static constexpr std::size_t time = 0;
    static constexpr std::size_t first_probe = 1;

    ObservedColumns(std::span<const std::string> probe_columns, std::size_t target_axes);

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    [[nodiscard]] std::size_t size() const { return names_.size(); }
    [[nodiscard]] std::size_t probes() const { return probes_; }
    [[nodiscard]] std::size_t first_target() const { return first_probe + probes_; }

    /// Throws InputError if there is no such column.
    [[nodiscard]] std::size_t find(std::string_view name) const;

private:
    std::vector<std::string> names_;
    std::size_t probes_;
};

/// One world's observations after each step, or a derivative by them.
class Trace {
public:
    explicit Trace(std::size_t columns, std::int64_t steps = 0) : columns_(columns), values_(columns * steps) {}

    void append(double time, std::span<const double> probes, std::span<const double> target);

    [[nodiscard]] std::int64_t steps() const { return static_cast<std::int64_t>(values_.size() / columns_); }
    [[nodiscard]] double time(std::int64_t step) const { return (*this)[step][ObservedColumns::time]; }

    std::span<double> operator[](std::int64_t step) { return {&values_[step * columns_], columns_}; }
    std::span<const double> operator[](std::int64_t step) const { return {&values_[step * columns_], columns_}; }

private:
    std::size_t columns_;
    std::vector<double> values_;
};

/// Part `index` of an array that holds parts of `size` values one after another.
template <class Values>
auto part_of(Values& values, std::size_t index, std::size_t size) {
    return std::span(values.data() + (index * size), size);
}

} // namespace krene
