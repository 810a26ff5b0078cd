#include <krene/app/scene/keys.hpp>

#include <krene/app/scene/tree.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace krene::app {
namespace {

/// A variable as TOML, or nothing if it is unset.
struct ValueWriter {
    int dimensions;

    std::string operator()(const bool* flag) const { return fmt::to_string(*flag); }
    std::string operator()(const int* integer) const { return fmt::to_string(*integer); }
    std::string operator()(const std::int64_t* integer) const { return fmt::to_string(*integer); }

    /// The shortest digits that read back exactly, where toml++ would print seventeen.
    std::string operator()(const double* real) const {
        const std::string digits = fmt::to_string(*real);
        return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
    }

    std::string operator()(const std::string* text) const {
        std::ostringstream stream;
        stream << toml::toml_formatter(toml::value(*text), toml::format_flags::none);
        return stream.str();
    }

    std::string operator()(const Keys::Choice& choice) const {
        return *choice.index < choice.names.size() ? fmt::format("\"{}\"", choice.names[*choice.index]) : "";
    }

    template <class Value>
    std::string operator()(const std::optional<Value>* value) const {
        return value->has_value() ? (*this)(&**value) : "";
    }

    template <class Value>
    std::string operator()(const std::array<Value, 3>* vector) const {
        const std::vector<Value> components(vector->begin(), vector->begin() + dimensions);
        return (*this)(&components);
    }

    template <class Value>
    std::string operator()(const std::vector<Value>* list) const {
        std::vector<std::string> items(list->size());
        std::transform(list->begin(), list->end(), items.begin(), [&](const Value& item) { return (*this)(&item); });
        return fmt::format("[{}]", fmt::join(items, ", "));
    }
};

class TableWriter final : public Keys {
public:
    TableWriter(std::string key, int dimensions, const Body& body) : key_(std::move(key)), dimensions_(dimensions) {
        body(*this);
    }

    /// TOML wants a table's values before the tables inside it.
    [[nodiscard]] std::string text() const {
        return fmt::format("{}{}{}", fmt::join(assignments_, "\n"), assignments_.empty() ? "" : "\n", inner_tables_);
    }

    void dimensions(int& count, std::string_view /*example*/) override {
        optional("dimensions", count);
        dimensions_ = count;
    }

    void value(std::string_view name, const Variable& variable, Presence /*presence*/) override {
        if (const std::string toml = std::visit(ValueWriter{dimensions_}, variable); !toml.empty()) {
            assignments_.push_back(fmt::format("{} = {}", name, toml));
        }
    }

    void table(std::string_view name, const Body& body) override {
        const std::string key = member_key(key_, name);
        inner_tables_ += fmt::format("\n[{}]\n{}", key, TableWriter(key, dimensions_, body).text());
    }

    void table_if(std::string_view name, bool& present, const Body& body) override {
        if (present) {
            table(name, body);
        }
    }

    void one_table_of(const Names& names, std::size_t& index, const Body& body) override {
        const TableWriter inner("", dimensions_, body);
        assignments_.push_back(fmt::format("{} = {{ {} }}", names.at(index), fmt::join(inner.assignments_, ", ")));
    }

    void tables(std::string_view name, std::size_t& count,
                const std::function<void(Keys&, std::size_t)>& body) override {
        const std::string key = member_key(key_, name);
        for (std::size_t i = 0; i < count; ++i) {
            const TableWriter entry(key, dimensions_, [&](Keys& keys) { body(keys, i); });
            inner_tables_ += fmt::format("\n[[{}]]\n{}", key, entry.text());
        }
    }

private:
    std::string key_;
    int dimensions_;
    std::vector<std::string> assignments_;
    std::string inner_tables_;
};

} // namespace

std::string write_keys(const Keys::Body& declare) {
    return TableWriter("", 3, declare).text();
}

} // namespace krene::app
