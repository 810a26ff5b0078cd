#include <krene/app/scene/keys.hpp>

#include <krene/app/scene/spelling.hpp>
#include <krene/app/scene/values.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

namespace krene::app {
namespace {

constexpr const char* missing = "this key is required";

InputError unknown_key(const std::string& key, std::string_view suggestion, const std::string& remark = "") {
    return {key, fmt::format("unknown key; the nearest valid key is '{}'{}", suggestion, remark)};
}

/// What the tables of one file share. Faults are collected so that the most telling can be reported.
struct Reading {
    struct Stranger {
        std::string table;
        std::string name;
        std::string_view nearest;
    };

    std::size_t dimensions = 3;
    std::optional<Stranger> first_stranger;
    std::optional<InputError> first_fault;
    std::map<std::string_view, std::string, std::less<>> homes; ///< The first table that declares each name.

    void note(const InputError& fault) { first_fault = first_fault.value_or(fault); }

    void throw_if_faulty() const {
        if (first_stranger) {
            const auto& [table, name, suggestion] = *first_stranger;
            std::string remark;
            if (const auto home = homes.find(name); home != homes.end()) {
                remark = fmt::format(", and '{}' belongs {}", name,
                                     home->second.empty() ? "above the first table" : "in " + home->second);
            }
            throw unknown_key(member_key(table, name), suggestion, remark);
        }
        if (first_fault) {
            throw InputError(*first_fault);
        }
    }
};

class TableReader final : public Keys {
public:
    /// `node` is null for a table that the file leaves out.
    static void read(const toml::node* node, const std::string& key, Reading& reading, const Body& body) {
        const toml::table empty;
        if (node != nullptr && !node->is_table()) {
            reading.note(wrong_value(key, "a table", *node));
        }
        TableReader reader(node != nullptr && node->is_table() ? *node->as_table() : empty, key, reading);
        body(reader);
        reader.note_strangers();
    }

    void dimensions(int& count, std::string_view example) override {
        const bool is_stated = table_.contains("dimensions") || example.empty();
        if (const auto* vector = table_.at_path(example).as_array(); vector != nullptr && !is_stated) {
            count = static_cast<int>(vector->size());
        }
        optional("dimensions", count);
        if (count != 2 && count != 3) {
            reading_.note(is_stated ? InputError("dimensions", "expected 2 or 3")
                                    : InputError(std::string(example), "expected an array of 2 or 3 numbers"));
            count = 3;
        }
        if (!is_stated && !table_.at_path(example).is_array()) {
            reading_.note({std::string(example), "an array of 2 or 3 numbers is required"});
        }
        reading_.dimensions = count;
    }

    void value(std::string_view name, const Variable& variable, Presence presence) override {
        try {
            if (const toml::node* node = declare(name)) {
                read_value(*node, member_key(key_, name), variable, reading_.dimensions);
            } else if (presence == Presence::required) {
                reading_.note({member_key(key_, name), missing});
            }
        } catch (const InputError& fault) {
            reading_.note(fault);
        }
    }

    void table(std::string_view name, const Body& body) override {
        read(declare(name), member_key(key_, name), reading_, body);
    }

    void table_if(std::string_view name, bool& present, const Body& body) override {
        present = declare(name) != nullptr;
        if (present) {
            table(name, body);
        }
    }

    void one_table_of(const Names& names, std::size_t& index, const Body& body) override {
        int given = 0;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (declare(names[i]) != nullptr) {
                index = i;
                ++given;
            }
        }
        if (given == 1) {
            table(names[index], body);
        } else {
            reading_.note({key_, fmt::format("expected exactly one of {}", fmt::join(names, ", "))});
        }
    }

    void tables(std::string_view name, std::size_t& count,
                const std::function<void(Keys&, std::size_t)>& body) override {
        const std::string key = member_key(key_, name);
        const toml::node* node = declare(name);
        const toml::array* array = node != nullptr ? node->as_array() : nullptr;
        if (node != nullptr && array == nullptr) {
            reading_.note(wrong_value(key, fmt::format("[[{}]], in double brackets", key), *node));
        }
        count = array != nullptr ? array->size() : 0;
        for (std::size_t i = 0; i < count; ++i) {
            read(array->get(i), element_key(key, i), reading_, [&](Keys& entry) { body(entry, i); });
        }
    }

private:
    TableReader(const toml::table& table, std::string key, Reading& reading)
        : table_(table), key_(std::move(key)), reading_(reading) {}

    const toml::node* declare(std::string_view name) {
        declared_.push_back(name);
        reading_.homes.emplace(name, key_);
        return table_.get(name);
    }

    void note_strangers() {
        for (const auto& [name, node] : table_) {
            if (!reading_.first_stranger && std::ranges::find(declared_, name.str()) == declared_.end()) {
                reading_.first_stranger = {key_, std::string(name.str()), nearest(name.str(), declared_)};
            }
        }
    }

    const toml::table& table_;
    std::string key_;
    Reading& reading_;
    Names declared_;
};

} // namespace

void read_keys(const Document& document, const Keys::Body& declare) {
    Reading reading;
    TableReader::read(&document.tree().root, "", reading, declare);
    reading.throw_if_faulty();
}

std::size_t peek_choice(const Document& document, std::string_view name, const Keys::Names& names) {
    const toml::table& root = document.tree().root;
    if (const toml::node* node = root.get(name)) {
        std::size_t index = 0;
        read_value(*node, std::string(name), Keys::Choice{.names = names, .index = &index}, 0);
        return index;
    }
    for (const auto& [other, node] : root) {
        if (edit_distance(other.str(), name) <= 2) {
            throw unknown_key(std::string(other.str()), name);
        }
    }
    throw InputError(std::string(name),
                     fmt::format("{} above the first table, as in {} = \"{}\"", missing, name, names.front()));
}

} // namespace krene::app
