krene_add_benchmark(sph_benchmark SOURCES developed_flow.cpp sph_benchmark.cpp LIBRARIES krene::physics fmt::fmt)
krene_add_benchmark(gradient_benchmark SOURCES gradient_benchmark.cpp LIBRARIES krene::physics)
krene_add_benchmark(flock_benchmark SOURCES flock_benchmark.cpp LIBRARIES krene::physics)

find_package(nanoflann REQUIRED)
krene_add_benchmark(neighbor_benchmark SOURCES neighbor_benchmark.cpp LIBRARIES krene::core nanoflann::nanoflann)
