krene_add_library(autodiff
    SOURCES
        training/checkpoints.cpp
        training/controlled_model.cpp
        training/controller.cpp
        training/gradient_check.cpp
        training/network.cpp
        training/objective.cpp
        training/optimiser.cpp
        training/rollout.cpp
        training/steering.cpp
        training/targets.cpp
        training/trace.cpp
        training/trainer.cpp
        training/validation.cpp
    PUBLIC krene::core
    PRIVATE Kokkos::kokkoskernels fmt::fmt)
