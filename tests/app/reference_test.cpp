// The manual against the parser.

#include <krene/app/scene/elastic_scene.hpp>
#include <krene/app/scene/flock_scene.hpp>
#include <krene/app/scene/linkage_scene.hpp>
#include <krene/app/scene/viscoelastic_scene.hpp>
#include <krene/tests/app/scenes.hpp>

#include <gtest/gtest.h>

#include <regex>
#include <set>
#include <sstream>

namespace krene::test {
namespace {

using Words = std::set<std::string>;

/// Enters every table that a model declares, and notes each key and each choice.
class Vocabulary final : public app::Keys {
public:
    Words words;

    void dimensions(int& count, std::string_view /*example*/) override {
        words.emplace("dimensions");
        count = 3;
    }
    void value(std::string_view name, const Variable& variable, Presence /*presence*/) override {
        words.emplace(name);
        if (const auto* choice = std::get_if<Choice>(&variable)) {
            words.insert(choice->names.begin(), choice->names.end());
        }
    }
    void table(std::string_view name, const Body& body) override {
        words.emplace(name);
        body(*this);
    }
    void table_if(std::string_view name, bool& present, const Body& body) override {
        present = true;
        table(name, body);
    }
    void one_table_of(const Names& names, std::size_t& index, const Body& body) override {
        for (std::size_t k = 0; k < names.size(); ++k) {
            table(names[index = k], body);
        }
    }
    void tables(std::string_view name, std::size_t& count,
                const std::function<void(Keys&, std::size_t)>& body) override {
        count = 1;
        table(name, [&](Keys& keys) { body(keys, 0); });
    }
};

template <class Scene>
Words words_of() {
    Vocabulary vocabulary;
    Scene().declare(vocabulary);
    return vocabulary.words;
}

/// The words between backticks.
Words quoted_in(const std::string& text) {
    Words words;
    const std::regex word("[a-z_0-9]+");
    std::istringstream parts(text);
    for (std::string outside, inside; std::getline(parts, outside, '`') && std::getline(parts, inside, '`');) {
        words.insert(std::sregex_token_iterator(inside.begin(), inside.end(), word), {});
    }
    return words;
}

std::string page(const std::string& name) {
    return read_text(fs::path(KRENE_MANUAL) / (name + ".md"));
}

struct Chapter {
    Words keys;
    std::vector<std::string> pages; ///< Besides the two that all share.
};

std::vector<Chapter> chapters() {
    return {{words_of<app::SphScene>(), {"sph", "bodies"}},
            {words_of<app::ViscoelasticScene>(), {"viscoelastic", "bodies"}},
            {words_of<app::FlockScene>(), {"flocks"}},
            {words_of<app::LinkageScene>(), {"creatures"}},
            {words_of<app::ElasticScene>(), {"elastic", "reduction"}}};
}

TEST(Reference, NamesEveryKeyAndChoiceOfEveryModel) {
    for (const Chapter& chapter : chapters()) {
        Words documented = quoted_in(page("scenes") + page("evolution"));
        for (const std::string& name : chapter.pages) {
            documented.merge(quoted_in(page(name)));
        }
        EXPECT_GT(chapter.keys.size(), 30);
        for (const std::string& key : chapter.keys) {
            EXPECT_TRUE(documented.contains(key)) << chapter.pages[0] << ".md lacks " << key;
        }
    }
}

TEST(Reference, ListsNoKeyThatTheParserLacks) {
    Words known;
    Words pages{"scenes", "evolution"};
    for (Chapter& chapter : chapters()) {
        known.merge(chapter.keys);
        pages.insert(chapter.pages.begin(), chapter.pages.end());
    }
    int listed = 0;
    for (const std::string& name : pages) {
        std::istringstream lines(page(name));
        bool lists_keys = false;
        for (std::string line; std::getline(lines, line);) {
            lists_keys = line.starts_with("| Key") || (lists_keys && line.starts_with('|'));
            for (const std::string& key : lists_keys ? quoted_in(line.substr(0, line.find('|', 1))) : Words()) {
                EXPECT_TRUE(known.contains(key)) << name << ".md lists " << key;
                ++listed;
            }
        }
    }
    EXPECT_GT(listed, 150);
}

} // namespace
} // namespace krene::test
