#pragma once

// What the definition of every particle model has, laid out like a scene file.

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/geometry/shape.hpp>
#include <krene/core/neighbors/structure.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace krene {

enum class Precision : std::uint8_t { single, double_ };

struct Domain {
    Triple min{};
    Triple max{};
    std::array<bool, 3> periodic{};
};

/// Any model can give the `position` of one particle, and the `distance` from a place to the nearest or the
/// `farthest`. The other kinds are for the models that list them.
enum class ProbeKind : std::uint8_t {
    pressure,
    velocity,
    height,
    position,
    distance,
    farthest,
    energy,
    polarisation,
    nearest,
    force,
    torque,
    center
};

inline const std::vector<std::string_view> probe_kind_names{"pressure", "velocity", "height", "position",
                                                            "distance", "farthest", "energy", "polarisation",
                                                            "nearest",  "force",    "torque", "center"};

struct Probe {
    std::string name;
    ProbeKind kind = ProbeKind::pressure;
    std::optional<Triple> at{}; ///< Without one, a distance is measured from the target.
    std::optional<std::int64_t>
        id{};                  ///< Of the particle whose position it gives, or else the one that starts nearest `at`.
    std::optional<int> body{}; ///< Whose force, torque or center it gives.
};

/// A probe's columns in the output: its name, or for a vector "name.x", "name.y" and so on.
inline std::vector<std::string> columns_of(const Probe& probe, int dimensions) {
    if (probe.kind == ProbeKind::torque
            ? dimensions == 2
            : probe.kind != ProbeKind::velocity && probe.kind != ProbeKind::position && probe.kind < ProbeKind::force) {
        return {probe.name};
    }
    std::vector<std::string> columns{probe.name + ".x", probe.name + ".y", probe.name + ".z"};
    columns.resize(static_cast<std::size_t>(dimensions));
    return columns;
}

struct Stage {
    int dimensions = 3;
    Precision precision = Precision::single;
    std::optional<Structure> neighbors; ///< Unset, the model picks.
    Domain domain;
    std::optional<Triple> target; ///< The scene's target.center.
    std::vector<Probe> probes;
    Ranks ranks; ///< Among which a model splits the domain. A batch stays on one.

    [[nodiscard]] std::vector<std::string> probe_columns() const {
        std::vector<std::string> columns;
        for (const Probe& probe : probes) {
            const auto own = columns_of(probe, dimensions);
            columns.insert(columns.end(), own.begin(), own.end());
        }
        return columns;
    }

    /// Calls `visit(probe, column)` with the first column of each probe.
    template <class Visit>
    void for_each_probe(const Visit& visit) const {
        int column = 0;
        for (const Probe& probe : probes) {
            visit(probe, column);
            column += static_cast<int>(columns_of(probe, dimensions).size());
        }
    }

    /// Returns `visit.operator()<Real, D>()`, for the precision and the dimensions.
    template <class Visit>
    auto with_space(const Visit& visit) const {
        if (precision == Precision::single) {
            return dimensions == 2 ? visit.template operator()<float, 2>() : visit.template operator()<float, 3>();
        }
        return dimensions == 2 ? visit.template operator()<double, 2>() : visit.template operator()<double, 3>();
    }
};

template <class Definition>
Definition on_one_rank(Definition definition) {
    definition.ranks = {};
    return definition;
}

/// A setting's key in a scene, such as "fluid[1].velocity".
inline std::string indexed_key(std::string_view table, std::size_t k, std::string_view name = {}) {
    return std::string(table) + "[" + std::to_string(k) + (name.empty() ? "]" : "].") + std::string(name);
}

} // namespace krene
