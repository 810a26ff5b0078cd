#include <krene/app/models.hpp>

#include <krene/app/scene/keys.hpp>

#include <array>

namespace krene::app {
namespace {

struct ModelEntry {
    std::string_view name;
    Simulation (*prepare)(const Document&, Ranks);
};

constexpr std::array models{ModelEntry{.name = "sph", .prepare = prepare_sph},
                            ModelEntry{.name = "viscoelastic", .prepare = prepare_viscoelastic},
                            ModelEntry{.name = "flock", .prepare = prepare_flock},
                            ModelEntry{.name = "linkage", .prepare = prepare_linkage},
                            ModelEntry{.name = "elastic", .prepare = prepare_elastic}};

} // namespace

Simulation prepare(const Document& document, Ranks ranks) {
    Keys::Names names;
    for (const ModelEntry& model : models) {
        names.push_back(model.name);
    }
    return document.locating([&] { return models.at(peek_choice(document, "model", names)).prepare(document, ranks); });
}

} // namespace krene::app
