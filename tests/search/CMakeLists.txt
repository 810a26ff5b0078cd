krene_add_test(search SOURCES cma_es_test.cpp creature_test.cpp genetic_test.cpp LIBRARIES krene::search LABELS kernels)

# Not among the kernels' tests, which also run on one lane, where it would take a minute.
krene_add_test(random_search SOURCES random_search_test.cpp LIBRARIES krene::search LABELS search)
