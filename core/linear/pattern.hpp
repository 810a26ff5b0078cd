#pragma once

#include <algorithm>
#include <vector>

namespace krene::linear {

/// Where a symmetric sparse matrix has entries: by row, in both triangles, and in ascending order of column.
struct Pattern {
    std::vector<int> starts{0};
    std::vector<int> columns;

    [[nodiscard]] int rows() const { return static_cast<int>(starts.size()) - 1; }

    /// Of an entry that is there.
    [[nodiscard]] int place(int row, int column) const {
        return static_cast<int>(
            std::lower_bound(columns.begin() + starts[row], columns.begin() + starts[row + 1], column) -
            columns.begin());
    }

    /// Takes the columns of a further row in any order, and with repeats.
    void add_row(std::vector<int>& row) {
        std::sort(row.begin(), row.end());
        columns.insert(columns.end(), row.begin(), std::unique(row.begin(), row.end()));
        starts.push_back(static_cast<int>(columns.size()));
    }

    /// The same with each entry a square of `block` a side.
    [[nodiscard]] Pattern expanded(int block) const {
        Pattern result;
        result.columns.reserve(columns.size() * block * block);
        for (int row = 0; row < rows() * block; ++row) {
            for (int k = starts[row / block]; k < starts[row / block + 1]; ++k) {
                for (int part = 0; part < block; ++part) {
                    result.columns.push_back(columns[k] * block + part);
                }
            }
            result.starts.push_back(static_cast<int>(result.columns.size()));
        }
        return result;
    }
};

} // namespace krene::linear
