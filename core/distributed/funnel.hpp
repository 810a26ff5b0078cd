#pragma once

#include <krene/core/distributed/ranks.hpp>

#include <algorithm>
#include <optional>

namespace krene {

/// Ranks in groups, of which each one's first writes the files of all its members.
class Funnel {
public:
    /// By default there is a writer for every 32 ranks.
    explicit Funnel(Ranks ranks = {}, std::optional<int> writers = {})
        : ranks_(ranks), groups_(Ranks::imagined(std::min(writers.value_or((ranks.size() + 31) / 32), ranks.size()))) {}

    [[nodiscard]] const Ranks& ranks() const { return ranks_; }
    [[nodiscard]] int writers() const { return groups_.size(); }
    [[nodiscard]] int group() const { return ranks_.rank() * writers() / ranks_.size(); }
    [[nodiscard]] int writer() const { return static_cast<int>(members().first); }
    [[nodiscard]] bool is_writer() const { return ranks_.rank() == writer(); }

    /// Calls `visit` with each other member of a writer's group.
    void for_each_follower(const std::function<void(int)>& visit) const {
        for (int rank = writer() + 1; members().holds(rank); ++rank) {
            visit(rank);
        }
    }

private:
    [[nodiscard]] Share members() const { return groups_.share_of(ranks_.size(), group()); }

    Ranks ranks_;
    Ranks groups_;
};

} // namespace krene
