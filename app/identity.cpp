#include <krene/app/identity.hpp>

#include <krene/app/scene/tree.hpp>
#include <krene/core/io/output_folder.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace krene::app {
namespace {

using Values = std::map<std::string, const toml::node*>;

void flatten(const toml::node& node, const std::string& key, Values& values) {
    if (const toml::table* table = node.as_table()) {
        for (const auto& [name, member] : *table) {
            flatten(member, member_key(key, name.str()), values);
        }
    } else if (const toml::array* array = node.as_array()) {
        for (std::size_t k = 0; k < array->size(); ++k) {
            flatten((*array)[k], element_key(key, k), values);
        }
    } else {
        values[key] = &node;
    }
}

std::string text_of(const toml::node* node) {
    if (node == nullptr) {
        return "unset";
    }
    return node->is_number()    ? fmt::to_string(node->value_or(0.0))
           : node->is_boolean() ? fmt::to_string(node->value_or(false))
                                : fmt::format("\"{}\"", node->value_or(std::string_view()));
}

bool may_become(const std::string& work, const std::string& key, const toml::node* before, const toml::node* after) {
    if (key == "particle_limit" || key == "train.memory" || key == "neighbors") { // They follow from the machine.
        return true;
    }
    if (before == nullptr || after == nullptr || !before->is_number() || !after->is_number()) {
        return text_of(before) == text_of(after);
    }
    const double old = before->value_or(0.0);
    const double gain = after->value_or(0.0) - old;
    const bool may_grow = (work == "run" && key == "time.end") || (work == "search" && key == "evolve.generations");
    const double rounding = before->is_floating_point() ? 1e-12 * std::abs(old) : 0; // Of a default, in another build.
    return gain >= -rounding && (may_grow || gain <= rounding);
}

} // namespace

Identity Identity::of(const std::string& work, const Simulation& simulation) {
    Identity identity{.work = work, .scene = simulation.scene, .inputs = ""};
    for (const InputFile& file : simulation.inputs.files()) {
        identity.inputs += fmt::format("{} {}\n", file.copy, io::checksum(file.text));
    }
    return identity;
}

void Identity::keep(Archive& archive) {
    archive("work", work);
    archive("scene", scene);
    archive("inputs", inputs);
}

std::vector<std::string> Identity::defaults_for(const Document& document) const {
    const Document saved(scene, "the restart's scene");
    std::vector<std::string> overrides;
    for (const char* key : {"time.step", "output.interval"}) {
        const toml::node* node = saved.tree().root.at_path(key).node();
        if (work == "run" && node != nullptr && !document.tree().root.at_path(key)) {
            overrides.push_back(fmt::format("{}={}", key, text_of(node)));
        }
    }
    return overrides;
}

std::string Identity::changes_in(const Identity& other) const {
    std::vector<std::string> changes;
    std::istringstream lines(other.inputs);
    for (std::string line; std::getline(lines, line);) {
        const std::string name = line.substr(0, line.find(' ') + 1);
        if (inputs.find(name) != std::string::npos && inputs.find(line) == std::string::npos) {
            changes.push_back(fmt::format("the file {}is not the same", name.substr(name.find('/') + 1)));
        }
    }

    const Document old_scene(scene, "the restart's scene");
    const Document new_scene(other.scene, "the scene");
    Values before;
    Values after;
    flatten(old_scene.tree().root, "", before);
    flatten(new_scene.tree().root, "", after);
    for (const auto& [key, node] : after) {
        before.try_emplace(key, nullptr);
    }
    for (const auto& [key, node] : before) {
        if (!may_become(work, key, node, after[key])) {
            const std::string change = fmt::format("{} was {}, and is now {}", key, text_of(node), text_of(after[key]));
            changes.insert(key == "model" ? changes.begin() : changes.end(), change);
        }
    }
    if (constexpr std::size_t most_shown = 12; changes.size() > most_shown) {
        changes[most_shown - 1] = fmt::format("and {} more", changes.size() - most_shown + 1);
        changes.resize(most_shown);
    }
    return fmt::to_string(fmt::join(changes, "; "));
}

} // namespace krene::app
