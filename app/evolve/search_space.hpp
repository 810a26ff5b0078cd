#pragma once

#include <krene/app/evolve/scorer.hpp>

#include <string>
#include <vector>

namespace krene::app {

/// A scene's named parameters as one vector. A positive parameter is held as its logarithm.
class SearchSpace {
public:
    /// Throws InputError with the key at fault.
    SearchSpace(const TrainingPlan& plan, Scorer& scorer);

    /// `evolve.parameters`, or else what `krene train` would train.
    static const std::vector<std::string>& names(const TrainingPlan& plan);

    [[nodiscard]] const std::vector<double>& start() const { return start_; }
    [[nodiscard]] const std::vector<double>& spreads() const { return spreads_; }
    [[nodiscard]] Candidate candidate_at(std::span<const double> point) const;

private:
    struct Part {
        std::string name;
        std::size_t size;
        bool positive;
    };

    Candidate base_;
    std::vector<Part> parts_;
    std::vector<double> start_;
    std::vector<double> spreads_;
};

} // namespace krene::app
