# A target of its own, so that particle models need neither Eigen nor CHOLMOD.
krene_add_library(elastic
    SOURCES assembly.cpp checks.cpp elastic.cpp integrator.cpp newton.cpp problem.cpp rigid_modes.cpp selector.cpp
            shape_functions.cpp system.cpp terms.cpp vibration.cpp
    PUBLIC krene::linear krene::physics
    PRIVATE fmt::fmt)
