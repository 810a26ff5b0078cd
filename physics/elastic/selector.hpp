#pragma once

#include <krene/physics/elastic/definition.hpp>

namespace krene::elastic {

/// A point of the body, as a mixture of nodes.
struct MaterialPoint {
    std::vector<int> nodes;
    std::vector<double> shares;
};

/// Finds the parts of a mesh that a scene names. Each throws InputError, at `key`, if it finds none.
class Selector {
public:
    /// The mesh must outlive it.
    explicit Selector(const VolumeMesh& mesh);

    [[nodiscard]] std::vector<int> nodes(const std::string& key, const Selection& selection) const;

    /// Those whose centroid is in a shape.
    [[nodiscard]] std::vector<int> elements(const std::string& key, const Selection& selection) const;

    /// Those whose corners are all in a shape.
    [[nodiscard]] std::vector<BoundaryFace> faces(const std::string& key, const Selection& selection);
    const std::vector<BoundaryFace>& boundary();

    /// A point just outside, as on a curved surface, moves onto the nearest element.
    [[nodiscard]] MaterialPoint point(const std::string& key, const Triple& at) const;

private:
    /// Null for a shape.
    [[nodiscard]] const VolumeMesh::Group* group_of(const std::string& key, const Selection& selection) const;
    [[nodiscard]] bool holds(const Selection& selection, const Triple& point) const;
    [[nodiscard]] std::string extent() const;
    void require_some(bool found, const std::string& key, const char* what) const;

    const VolumeMesh& mesh_;
    Box bounds_;
    std::vector<BoundaryFace> boundary_;
};

} // namespace krene::elastic
