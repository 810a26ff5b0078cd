#pragma once

#include <krene/app/scene/keys.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace krene::app {

/// `[evolve]`, which any scene may have.
struct EvolveScene {
    enum class Method : std::uint8_t { genetic, random, cma_es };

    std::optional<Method> method{};
    int generations = 100;
    std::optional<int> population{};
    int seed = 1;
    std::optional<int> champions{};
    Keys::List<std::string> parameters{};
    Keys::List<double> spread{};

    void declare(Keys& keys);

    /// Checks the table, and fills in the defaults that do not depend on the parameters. Without a method, it is
    /// CMA-ES. Throws InputError with the key.
    void complete();
};

} // namespace krene::app
