krene_add_library(physics
    SOURCES
        linkage/figure.cpp
        linkage/plan.cpp
        sph/calm_start.cpp
        sph/checks.cpp
        sph/defaults.cpp
        sph/field_probes.cpp
        sph/layout.cpp
        sph/particle_probes.cpp
        sph/simulation.cpp
        sph/solver.cpp
        sph/solver_adjoint.cpp
        sph/sph.cpp
        sph/watchdog.cpp
        sph/worlds.cpp
    PUBLIC krene::autodiff krene::core
    PRIVATE fmt::fmt)
