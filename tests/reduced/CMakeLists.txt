krene_add_test(reduced SOURCES reduced_test.cpp LIBRARIES krene::reduced LABELS kernels)
