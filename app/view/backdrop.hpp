#pragma once

#include <krene/core/frame.hpp>
#include <krene/core/geometry/triangle_mesh.hpp>

#include <map>
#include <span>

namespace krene::app {

/// How a frame is drawn.
enum class Look : std::uint8_t { particles, birds, rods, ground, soft_body, bodies, obstacles, props, surface };

/// One number of a scene that a slider sets.
struct Knob {
    std::string key;
    int component = -1; ///< Of a vector.
    double low = 0;
    double high = 0;
    bool is_logarithmic = false;
    double value = 0;

    [[nodiscard]] std::string label() const { return component < 0 ? key : key + "." + "xyz"[component]; }
};

/// By key. Those of one number are scalars.
using SceneValues = std::map<std::string, std::vector<double>>;

/// All that the viewer and ParaView's script know of a scene, whatever its model.
struct Backdrop {
    struct Thing {
        Shape shape;
        std::vector<std::string> anchors{}; ///< The keys of the places that move with it, if it can be dragged.
    };

    struct Spout {
        Triple at{};
        Triple direction{};
        double width = 0;
        std::vector<double> schedule;
    };

    Look look = Look::particles;
    int dimensions = 3;
    int up = 2; ///< The axis that gravity is along.
    Box bounds;
    double grain = 0;     ///< The spacing of particles, or the length of a bird.
    double top_speed = 0; ///< That a hand may have, for the run to stay stable.
    bool starts_with_surface = false;
    bool has_hollow_body = false;
    std::vector<Thing> obstacles;
    std::vector<Thing> bodies;
    std::vector<Spout> taps;
    std::vector<std::string> live_overrides; ///< For a run that has no end.

    std::vector<Knob> knobs;
    SceneValues values; ///< Of the knobs and the anchors.

    /// A slider for each number: from a tenth of a positive scalar to ten times it, and otherwise to twice the length
    /// either way. What is zero gets none.
    void add_knobs(const std::string& key, std::span<const double> numbers);

    /// Sliders over a range, in place of any that the key has. They are logarithmic from above zero.
    void set_knobs(const std::string& key, std::span<const double> numbers, double low, double high);
    void set_knob(const std::string& key, double number, double low, double high) {
        set_knobs(key, {&number, 1}, low, high);
    }

    /// A shape at a key such as "body[0]", which can be dragged.
    Thing movable(const std::string& key, const Shape& shape);

    /// Any items with a `shape`. They cannot be dragged.
    template <class Item>
    void add_obstacles(const std::vector<Item>& items) {
        for (const Item& item : items) {
            obstacles.push_back({item.shape});
        }
    }

    void stand_on(const Triple& gravity);

    /// Triangles, with each point's `number` among the obstacles.
    [[nodiscard]] Frame obstacle_frame() const;
    [[nodiscard]] Frame tap_frame() const;
};

/// Adds a mesh to a frame of triangles, whose one field is `number`.
void append(Frame& frame, const TriangleMesh& mesh, std::int64_t number);

} // namespace krene::app
