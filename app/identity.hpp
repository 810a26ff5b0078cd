#pragma once

#include <krene/app/simulation.hpp>

namespace krene::app {

/// What a restart is of.
struct Identity {
    std::string work;   ///< Such as "run" or "training".
    std::string scene;  ///< With every default filled in.
    std::string inputs; ///< A line for each, with its name and checksum.

    static Identity of(const std::string& work, const Simulation& simulation);

    void keep(Archive& archive);

    /// Overrides that hold on to the defaults which follow from the end time, where `document` leaves them open.
    [[nodiscard]] std::vector<std::string> defaults_for(const Document& document) const;

    /// What differs, in words. Empty if `other` is the same work or more of it.
    [[nodiscard]] std::string changes_in(const Identity& other) const;
};

} // namespace krene::app
