#include <krene/physics/fluid/nozzle.hpp>

#include <algorithm>

namespace krene {

Nozzle::Nozzle(const Tap& tap, const Lattice& lattice, const Triple& origin)
    : aim_{vec<double, 3>(tap.at) - vec<double, 3>(origin), vec<double, 3>(tap.direction)},
      schedule_(tap.schedule.value_or(std::vector{0.0})),
      pitch_(std::pow(lattice.cell_volume(), 1.0 / lattice.dimensions)) {
    const int columns = std::max(static_cast<int>(std::lround(tap.width / pitch_)), 1);
    const int rows = lattice.dimensions == 3 ? columns : 1;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Vec<double, 2> hole{column - (columns - 1) / 2.0, row - (rows - 1) / 2.0};
            if (norm_squared(hole) < square(columns / 2.0)) {
                holes_.push_back(pitch_ * hole);
            }
        }
    }
    speed_ = tap.rate * pitch_ / (static_cast<double>(holes_.size()) * lattice.cell_volume());
}

double Nozzle::length_by(double time) const {
    double open = 0;
    for (std::size_t k = 0; k < schedule_.size() && schedule_[k] < time; k += 2) {
        open += (k + 1 < schedule_.size() ? std::min(time, schedule_[k + 1]) : time) - schedule_[k];
    }
    return head_start_ + speed_ * open;
}

void Nozzle::turn(bool open, double time) {
    head_start_ = length_by(time);
    schedule_.assign(open ? 1 : 0, time);
}

void Nozzle::keep(Archive& archive, double time) {
    double length = length_by(time);
    archive("taps.lengths", length);
    head_start_ += length - length_by(time);
}

} // namespace krene
