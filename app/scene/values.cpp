#include <krene/app/scene/values.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace krene::app {
namespace {

std::string describe(const toml::node& node) {
    if (const auto* text = node.as_string()) {
        return fmt::format("the text \"{:.60}\"", text->get());
    }
    if (const auto* array = node.as_array()) {
        return fmt::format("an array of {}", array->size());
    }
    if (const auto* flag = node.as_boolean()) {
        return fmt::to_string(flag->get());
    }
    if (const auto* integer = node.as_integer()) {
        return fmt::format("the number {}", integer->get());
    }
    if (const auto* real = node.as_floating_point()) {
        return fmt::format("the number {}", real->get());
    }
    return node.is_table() ? "a table" : "a date or time";
}

struct ValueReader {
    const toml::node& node;
    std::string key;
    std::size_t dimensions;

    void require(bool satisfied, std::string_view expected) const {
        if (!satisfied) {
            throw wrong_value(key, expected, node);
        }
    }

    [[nodiscard]] double number() const {
        const auto* integer = node.as_integer();
        return integer != nullptr ? static_cast<double>(integer->get())
                                  : node.value_or(std::numeric_limits<double>::quiet_NaN());
    }

    void operator()(bool* flag) const {
        require(node.is_boolean(), "true or false");
        *flag = node.as_boolean()->get();
    }

    void operator()(double* real) const {
        require(node.is_number(), "a number");
        require(std::isfinite(number()), "a finite number");
        *real = number();
    }

    template <std::signed_integral Integer>
    void operator()(Integer* integer) const {
        require(node.is_number() && std::trunc(number()) == number(), "a whole number");
        require(std::abs(number()) <= std::min(static_cast<double>(std::numeric_limits<Integer>::max()), 0x1p53),
                "a smaller number");
        *integer = static_cast<Integer>(number());
    }

    void operator()(std::string* text) const {
        require(node.is_string(), "text in quotes");
        *text = node.as_string()->get();
    }

    void operator()(const Keys::Choice& choice) const {
        const auto match = std::ranges::find(choice.names, node.value_or(std::string_view()));
        require(match != choice.names.end(), fmt::format("\"{}\"", fmt::join(choice.names, "\" or \"")));
        *choice.index = match - choice.names.begin();
    }

    template <class Value>
    void operator()(std::optional<Value>* value) const {
        (*this)(&value->emplace());
    }

    template <class Value>
    void operator()(std::array<Value, 3>* vector) const {
        const auto* array = node.as_array();
        require(array != nullptr && array->size() == dimensions,
                fmt::format("an array of {0} {1} in a {0}D scene", dimensions,
                            std::is_same_v<Value, bool> ? "booleans" : "numbers"));
        for (std::size_t i = 0; i < dimensions; ++i) {
            ValueReader{.node = (*array)[i], .key = element_key(key, i), .dimensions = dimensions}(&vector->at(i));
        }
    }

    template <class Value>
    void operator()(std::vector<Value>* list) const {
        const auto* array = node.as_array();
        if (array == nullptr) {
            (*this)(&list->emplace_back());
        }
        for (std::size_t i = 0; array != nullptr && i < array->size(); ++i) {
            ValueReader{.node = (*array)[i], .key = element_key(key, i), .dimensions = dimensions}(
                &list->emplace_back());
        }
    }
};

} // namespace

InputError wrong_value(const std::string& key, std::string_view expected, const toml::node& found) {
    return {key, fmt::format("expected {}, found {}", expected, describe(found))};
}

void read_value(const toml::node& node, const std::string& key, const Keys::Variable& variable,
                std::size_t dimensions) {
    std::visit(ValueReader{.node = node, .key = key, .dimensions = dimensions}, variable);
}

} // namespace krene::app
