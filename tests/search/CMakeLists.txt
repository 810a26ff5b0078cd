krene_add_test(search SOURCES cma_es_test.cpp creature_test.cpp genetic_test.cpp LIBRARIES krene::search LABELS kernels)
