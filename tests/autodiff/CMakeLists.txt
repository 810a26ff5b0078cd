add_subdirectory(training)

krene_add_test(autodiff SOURCES scalars_test.cpp LIBRARIES krene::core LABELS kernels)
