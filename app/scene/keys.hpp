#pragma once

#include <krene/core/geometry/shape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace krene::app {

class Document;

/// One table of a scene. A model declares each key here once, with the variable behind it, and the same
/// declaration reads a file into the variables or writes the variables out.
class Keys {
public:
    using Body = std::function<void(Keys&)>;
    using Names = std::vector<std::string_view>;
    using Flags = std::array<bool, 3>;

    /// One of several words. An index past the last stands for none.
    struct Choice {
        Names names;
        std::size_t* index;
    };

    /// Of any length. In a file, a lone value is a list of one.
    template <class Value>
    using List = std::optional<std::vector<Value>>;

    /// A Triple and Flags have one component per dimension in a file.
    using Variable = std::variant<bool*, int*, std::int64_t*, double*, std::string*, Triple*, Flags*,
                                  std::optional<bool>*, std::optional<int>*, std::optional<std::int64_t>*,
                                  std::optional<double>*, std::optional<std::string>*, std::optional<Triple>*,
                                  List<int>*, List<double>*, List<std::string>*, Choice>;

    enum class Presence : std::uint8_t { optional, required };

    Keys() = default;
    Keys(const Keys&) = delete;
    Keys& operator=(const Keys&) = delete;
    virtual ~Keys() = default;

    /// Declares `dimensions`, which sets the length of the vectors after it. If the file leaves it out, it is the
    /// length of the vector at the path `example`, or without one as it was.
    virtual void dimensions(int& count, std::string_view example) = 0;

    virtual void value(std::string_view name, const Variable& variable, Presence presence) = 0;

    /// A table that the file leaves out reads as an empty one.
    virtual void table(std::string_view name, const Body& body) = 0;

    /// A table that may be absent. `present` is known by the time that `body` is called.
    virtual void table_if(std::string_view name, bool& present, const Body& body) = 0;

    /// Exactly one of the tables `names`. `index` says which, by the time that `body` is called.
    virtual void one_table_of(const Names& names, std::size_t& index, const Body& body) = 0;

    /// An array of `count` tables. `count` is known by the time that `body` is called for each.
    virtual void tables(std::string_view name, std::size_t& count,
                        const std::function<void(Keys&, std::size_t)>& body) = 0;

    template <class Value>
    void required(std::string_view name, Value& variable) {
        value(name, &variable, Presence::required);
    }

    /// The variable keeps its value if the file leaves the key out.
    template <class Value>
    void optional(std::string_view name, Value& variable) {
        value(name, &variable, Presence::optional);
    }

    /// An optional enumeration, whose `names` are in the order of its enumerators.
    template <class Enum>
    void choice(std::string_view name, Enum& variable, const Names& names) {
        auto index = static_cast<std::size_t>(variable);
        value(name, Choice{.names = names, .index = &index}, Presence::optional);
        variable = static_cast<Enum>(index);
    }

    template <class Enum>
    void choice(std::string_view name, std::optional<Enum>& variable, const Names& names) {
        std::size_t index = variable ? static_cast<std::size_t>(*variable) : names.size();
        choice(name, index, names);
        if (index < names.size()) {
            variable = static_cast<Enum>(index);
        }
    }

    /// `[name]` if there is an item.
    template <class Item>
    void optional_table(std::string_view name, std::optional<Item>& item,
                        const std::type_identity_t<std::function<void(Keys&, Item&)>>& body) {
        bool present = item.has_value();
        table_if(name, present, [&](Keys& keys) {
            item = item.value_or(Item());
            body(keys, *item);
        });
    }

    /// `[[name]]` once per item.
    template <class Item>
    void list(std::string_view name, std::vector<Item>& items,
              const std::type_identity_t<std::function<void(Keys&, Item&)>>& body) {
        std::size_t count = items.size();
        tables(name, count, [&](Keys& entry, std::size_t index) {
            items.resize(count);
            body(entry, items[index]);
        });
    }
};

/// Fills the declared variables. Throws InputError with the key at fault. An unknown key comes before any other
/// fault, because a misspelling also makes a key go missing.
void read_keys(const Document& document, const Keys::Body& declare);

/// Which of `names` the top-level key `name` holds, before the other keys are known. Throws InputError.
std::size_t peek_choice(const Document& document, std::string_view name, const Keys::Names& names);

/// TOML that `read_keys` turns back into the same bits.
std::string write_keys(const Keys::Body& declare);

} // namespace krene::app
