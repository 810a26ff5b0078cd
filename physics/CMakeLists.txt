krene_add_library(physics
    SOURCES
        sph/calm_start.cpp
        sph/checks.cpp
        sph/defaults.cpp
        sph/layout.cpp
        sph/probes.cpp
        sph/simulation.cpp
        sph/solver.cpp
        sph/sph.cpp
        sph/watchdog.cpp
    PUBLIC krene::core
    PRIVATE fmt::fmt)
