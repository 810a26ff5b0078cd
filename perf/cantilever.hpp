#pragma once

#include <krene/physics/elastic/definition.hpp>

namespace krene::perf {

/// Four times as long as it is thick. It is apart from the benchmark, to keep Eigen from the GPU's compiler.
class Cantilever {
public:
    /// With about so many elements.
    Cantilever(int dimensions, std::int64_t elements);

    [[nodiscard]] std::vector<double> displacements() const;
    [[nodiscard]] std::vector<double> frequencies() const;

    /// Leaves NAME.nodes, NAME.elements and NAME.KIND for a peer to read.
    void save(const std::string& name, const std::string& kind, const std::vector<double>& result) const;

private:
    elastic::Definition definition_;
};

} // namespace krene::perf
