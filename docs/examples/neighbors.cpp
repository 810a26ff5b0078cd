// The k-d tree on its own, on the points of a square grid. See docs/neighbors.md.

#include <krene/core/neighbors/nearest.hpp>
#include <krene/core/neighbors/within.hpp>
#include <krene/core/runtime.hpp>

#include <iostream>

using namespace krene;

int main(int argc, char** argv) {
    const Runtime runtime(argc, argv);
    const Points<float, 2> points("points", 10'000);
    Kokkos::parallel_for(
        "grid", points.extent(0), KOKKOS_LAMBDA(int i) {
            const int row = i / 100;
            points(i, 0) = static_cast<float>(i % 100);
            points(i, 1) = static_cast<float>(row);
        });

    Periodicity<float, 2> periodicity;
    periodicity.wrap_axis(0, 0, 100);
    KdTree<float, 2> tree(periodicity);
    tree.build(points);

    Nearest<float> nearest;
    find_nearest(tree, 4, nearest);
    const auto indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, nearest.indices);
    std::cout << "Nearest to point 0: " << indices(0, 1) << ", " << indices(0, 2) << ", " << indices(0, 3) << '\n';

    const Within within = find_within(tree, points, 1.2F);
    std::cout << within.indices.size() << " pairs within 1.2\n";
    return indices(0, 2) == 99 && within.indices.size() == 5 * 10'000 - 200 ? 0 : 1;
}
