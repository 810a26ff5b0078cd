#pragma once

#include <krene/core/block.hpp>

#include <span>
#include <string>
#include <vector>

namespace krene::search {

/// One column of a Table.
template <class Real>
struct Column {
    Real* first;
    std::ptrdiff_t stride;

    KRENE_INLINE Real& operator[](int row) const { return first[row * stride]; }
};

/// Numbers on the device, with a column for each genome. A row is contiguous, so lanes and GPU threads load it whole.
template <class Real>
class Table {
public:
    Table(const char* label, int rows, int columns)
        : rows_(rows), columns_(columns), stride_(line * (((columns + line - 1) / line) | 1)),
          values_(std::string(label), static_cast<std::size_t>(rows * stride_)) {}

    [[nodiscard]] KRENE_INLINE int rows() const { return rows_; }
    [[nodiscard]] KRENE_INLINE int columns() const { return columns_; }
    [[nodiscard]] KRENE_INLINE Real* row(int index) const { return values_.data() + index * stride_; }
    [[nodiscard]] KRENE_INLINE Column<Real> column(int index) const { return {values_.data() + index, stride_}; }

    KRENE_INLINE void copy_column(int index, const Table& source) const {
        for (int r = 0; r < rows_; ++r) {
            row(r)[index] = source.row(r)[index];
        }
    }

    /// Takes as many of the source's columns as it has itself, from `first` on.
    KRENE_LAUNCHES void copy_part(const Table& source, int first) const {
        const Table table = *this;
        Kokkos::parallel_for(
            "search: copy columns", std::int64_t{rows_} * columns_, KOKKOS_LAMBDA(std::int64_t k) {
                const auto r = static_cast<int>(k / table.columns());
                table.row(r)[k % table.columns()] = source.row(r)[first + k % table.columns()];
            });
    }

    /// `count` columns from `first` on, one after another.
    [[nodiscard]] KRENE_LAUNCHES std::vector<double> download(int first, int count) const {
        const Kokkos::View<double*> packed("search: packed columns", static_cast<std::size_t>(count) * rows_);
        const Table table = *this;
        Kokkos::parallel_for(
            "search: pack columns", count, KOKKOS_LAMBDA(std::int64_t c) {
                for (int r = 0; r < table.rows(); ++r) {
                    packed(c * table.rows() + r) = table.row(r)[first + c];
                }
            });
        std::vector<double> values(packed.size());
        copy_from(packed, values.data());
        return values;
    }

    [[nodiscard]] std::vector<double> download() const { return download(0, columns_); }

    /// All columns, one after another.
    KRENE_LAUNCHES void upload(std::span<const double> values) const {
        const Kokkos::View<double*> packed = to_device("search: packed columns", values.data(), values.size());
        const Table table = *this;
        Kokkos::parallel_for(
            "search: unpack columns", columns_, KOKKOS_LAMBDA(std::int64_t c) {
                for (int r = 0; r < table.rows(); ++r) {
                    table.row(r)[c] = static_cast<Real>(packed(c * table.rows() + r));
                }
            });
    }

private:
    /// Rows lie an odd number of cache lines apart, or a column would crowd into a few sets of the cache.
    static constexpr int line = 64 / sizeof(Real);

    int rows_;
    int columns_;
    std::ptrdiff_t stride_;
    Kokkos::View<Real*> values_;
};

} // namespace krene::search
