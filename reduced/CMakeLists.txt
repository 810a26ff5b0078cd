krene_add_library(reduced
    SOURCES bases.cpp cubature.cpp milestones.cpp model.cpp nonnegative.cpp range.cpp reduced_system.cpp reduction.cpp
    PUBLIC krene::elastic
    PRIVATE fmt::fmt)
