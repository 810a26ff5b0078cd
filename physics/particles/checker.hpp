#pragma once

#include <krene/physics/particles/stage.hpp>

#include <initializer_list>

namespace krene {

/// A volume and a solid body need an inside. Bodies move, so all of their field is needed.
enum class ShapeUse : std::uint8_t { obstacle, volume, body, solid_body };

/// Checks on a definition's values. Each throws InputError with the key at fault.
class Checker {
public:
    // Squares and products of values in this range stay well inside single precision.
    static constexpr double smallest = 1e-9;
    static constexpr double largest = 1e9;

    /// Checks the dimensions at once.
    explicit Checker(const Stage& stage);

    static void require(bool holds, const std::string& key, const std::string& cause);
    static void check_range(const std::string& key, double value, double low, double high);
    static void check_positive(const std::string& key, double value, double low = smallest);
    static void check_time(double end, std::optional<double> step);

    void check_vector(const std::string& key, const Triple& vector) const;
    void check_box(const std::string& key, const Triple& min, const Triple& max) const;
    void check_angles(const std::string& key, const std::optional<std::vector<double>>& angles) const;
    void check_direction(const std::string& key, const Triple& vector) const;

    /// `spacing` is the least length that matters, as set by `spacing_key`, and `radius` is how far particles see.
    void check_domain(const std::string& spacing_key, double spacing, double radius);

    /// These follow `check_domain`. A mesh is sampled at its spacing. The first returns the key of the shape.
    std::string check_shape(const std::string& owner, Shape& shape, ShapeUse use = ShapeUse::obstacle) const;
    void check_shape_inside(const std::string& owner, Shape& shape) const;
    void check_place(const std::string& key, const Triple& place) const;
    void check_probes(std::initializer_list<ProbeKind> model_kinds) const;

private:
    void check_mesh(const std::string& key, Mesh& mesh, ShapeUse use) const;
    void check_in_domain(const std::string& key, int axis, double coordinate) const;
    void check_probe(const std::string& key, const Probe& probe) const;

    const Stage& stage_;
    double spacing_ = 0;
};

inline constexpr double most_particles = 5e8; // On one rank, where indices are 32 bits wide.

/// Throws InputError unless so many worlds fit, each of these particles and bytes.
void check_batch(int worlds, std::int64_t particles, std::int64_t bytes);

} // namespace krene
