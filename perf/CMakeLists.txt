krene_add_benchmark(sph_benchmark SOURCES developed_flow.cpp sph_benchmark.cpp LIBRARIES krene::physics fmt::fmt)
krene_add_benchmark(gradient_benchmark SOURCES gradient_benchmark.cpp LIBRARIES krene::physics)
krene_add_benchmark(search_benchmark SOURCES search_benchmark.cpp LIBRARIES krene::search)
