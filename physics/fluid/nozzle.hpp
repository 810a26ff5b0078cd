#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/geometry/lattice.hpp>
#include <krene/core/geometry/obstacles.hpp>
#include <krene/physics/fluid/definition.hpp>

namespace krene {

/// What gradients can be taken by, of a tap.
template <class T, int D = 3>
struct Aim {
    Vec<T, 3> at;
    Vec<T, 3> direction;
};

/// A tap as a source of particles: a lattice that is drawn through its mouth, one layer at a time, at the speed that
/// gives its rate.
class Nozzle {
public:
    Nozzle(const Tap& tap, const Lattice& lattice, const Triple& origin);

    [[nodiscard]] const Aim<double>& aim() const { return aim_; }
    [[nodiscard]] double speed() const { return speed_; }

    /// Where the particles of a layer are, across the mouth.
    [[nodiscard]] const std::vector<Vec<double, 2>>& holes() const { return holes_; }

    /// How many layers have passed the mouth by a time, and how far one of them has come by then.
    [[nodiscard]] double layers_by(double time) const { return std::floor(length_by(time) / pitch_ + 0.5); }
    [[nodiscard]] double lead(double layer, double time) const { return length_by(time) - (layer + 0.5) * pitch_; }

    template <class T>
    [[nodiscard]] Motion<T, 3> emit(const Aim<T>& from, const Vec<double, 2>& hole, double ahead) const {
        const Vec<T, 3> along = T(1) / sqrt(norm_squared(from.direction)) * from.direction;
        const auto sides = across(along);
        return {from.at + T(ahead) * along + T(hole[0]) * sides[0] + T(hole[1]) * sides[1], T(speed_) * along};
    }

    /// Opens or closes it for good, at a time.
    void turn(bool open, double time);

    /// What has been poured by a time stays so, if the tap that loads it has another rate or schedule.
    void keep(Archive& archive, double time);

private:
    [[nodiscard]] double length_by(double time) const;

    Aim<double> aim_;
    std::vector<double> schedule_;
    double pitch_;
    std::vector<Vec<double, 2>> holes_;
    double speed_;
    double head_start_ = 0; ///< Of the lattice.
};

} // namespace krene
