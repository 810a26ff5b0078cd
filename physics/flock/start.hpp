#pragma once

#include <krene/physics/flock/definition.hpp>
#include <krene/physics/flock/rules.hpp>

#include <vector>

namespace krene::flock {

/// Where boids may be, and where they begin. The definition must outlive it, and have its defaults filled in.
class Start {
public:
    explicit Start(const Definition& definition);
    Start(const Start&) = delete;
    Start& operator=(const Start&) = delete;
    ~Start() = default;

    /// The same for a seed and an id, however many others there are. Throws InputError if there is no room.
    [[nodiscard]] Boid<double, 3> boid(std::int64_t id) const;

    /// Whether a place, measured from the domain's low corner, is within the walls and outside every obstacle.
    [[nodiscard]] bool is_free(const Vec<double, 3>& place) const;

private:
    [[nodiscard]] Vec<double, 3> place(std::int64_t id) const;
    [[nodiscard]] Vec<double, 3> heading(std::int64_t id, const std::optional<Triple>& given) const;

    const Definition& definition_;
    Solid<double, 3> region_;
    std::vector<Solid<double, 3>> obstacles_;
    Enclosure<double, 3> enclosure_;
};

} // namespace krene::flock
