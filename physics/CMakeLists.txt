krene_add_library(physics
    SOURCES
        flock/flock.cpp
        flock/plan.cpp
        flock/probes.cpp
        flock/solver.cpp
        flock/solver_adjoint.cpp
        flock/start.cpp
        flock/worlds.cpp
        particles/checker.cpp
        sph/calm_start.cpp
        sph/checks.cpp
        sph/defaults.cpp
        sph/field_probes.cpp
        sph/layout.cpp
        sph/solver.cpp
        sph/solver_adjoint.cpp
        sph/sph.cpp
        sph/watchdog.cpp
        sph/worlds.cpp
    PUBLIC krene::autodiff krene::core
    PRIVATE fmt::fmt)
