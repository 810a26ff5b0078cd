#pragma once

#include <krene/core/model.hpp>

namespace krene {

/// A restart in memory: what this rank holds of a model that so many `ranks` share.
struct SavedState {
    int ranks;
    Datasets values;
    std::vector<Datasets> pieces;

    explicit SavedState(Model& model, int sharers = 1) : ranks(sharers) {
        Archive archive([&](const Datasets& piece) { pieces.push_back(piece); });
        model.keep(archive);
        values = std::move(archive.values());
    }

    void load_into(Model& model) const {
        Archive archive(values, ranks,
                        [&](const Archive::Take& take) { std::for_each(pieces.begin(), pieces.end(), take); });
        model.keep(archive);
    }
};

} // namespace krene
