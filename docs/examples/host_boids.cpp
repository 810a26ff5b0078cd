// A game's loop around a flock: the player flies boid 0 in a circle, and a camera tracks boid 1. See docs/flocks.md.

#include <krene/core/runtime.hpp>
#include <krene/physics/flock/flock.hpp>

#include <cmath>
#include <iostream>

using namespace krene;

int main(int argc, char** argv) {
    const Runtime runtime(argc, argv);
    flock::Definition definition;
    definition.domain = {.min = {-20, -20, -20}, .max = {20, 20, 20}};
    definition.flock.count = 500;
    definition.time = {.end = 10, .step = 1.0 / 60};
    const auto flock = flock::make_model(definition);

    const std::array<std::int64_t, 1> player{0};
    const std::array<std::int64_t, 1> tracked{1};
    while (!flock->reached(definition.time.end)) {
        const double c = std::cos(flock->time() / 2);
        const double s = std::sin(flock->time() / 2);
        flock->write(player,
                     std::array{flock::BoidState{.position = {10 * c, 10 * s, 0}, .velocity = {-5 * s, 5 * c, 0}}});
        flock->step(definition.time.end);
        if (flock->steps() % 60 == 0) {
            const auto [x, y, z] = flock->read(tracked)[0].position;
            std::cout << flock->time() << " s: the camera looks at " << x << ", " << y << ", " << z << '\n';
        }
    }
    const auto [x, y, z] = flock->read(player)[0].position;
    return std::hypot(x - 10 * std::cos(5.0), y - 10 * std::sin(5.0), z) < 0.01 ? 0 : 1;
}
