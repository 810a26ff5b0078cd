krene_add_library(search
    SOURCES arena.cpp champions.cpp cma_es.cpp creature.cpp genetic.cpp replay.cpp
    PUBLIC krene::core krene::physics
    PRIVATE fmt::fmt)
