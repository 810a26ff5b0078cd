#include <krene/app/scene/spelling.hpp>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace krene::app {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t substitution = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({substitution, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    // Relative to the length, or else the shortest candidate would be the nearest to every abbreviation.
    return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
        return static_cast<double>(edit_distance(word, candidate)) /
               static_cast<double>(std::max(word.size(), candidate.size()));
    });
}

} // namespace krene::app
