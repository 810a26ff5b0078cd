find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

krene_add_library(app
    SOURCES
        commands.cpp commit.cpp common_files.cpp console.cpp input_files.cpp models.cpp process.cpp progress.cpp runner.cpp
        phase_spread.cpp frame_choice.cpp identity.cpp restarter.cpp schedule.cpp sph_simulation.cpp summary.cpp task.cpp units.cpp
        flock_simulation.cpp particle_simulation.cpp scene/flock_scene.cpp scene/stage_keys.cpp
        fluid_simulation.cpp geometry_files.cpp viscoelastic_simulation.cpp scene/fluid_keys.cpp
        scene/viscoelastic_scene.cpp
        elastic_simulation.cpp scene/elastic_scene.cpp reduce/command.cpp reduce/model_file.cpp reduce/results.cpp
        linkage_simulation.cpp scene/evolve_scene.cpp scene/linkage_scene.cpp
        evolve/batch_scorer.cpp evolve/colony_map.cpp evolve/command.cpp evolve/film_strip.cpp evolve/gait_search.cpp
        evolve/genome_file.cpp evolve/parameter_search.cpp evolve/scene_scorer.cpp evolve/search_space.cpp
        scene/common_keys.cpp scene/document.cpp scene/override.cpp scene/reader.cpp scene/spelling.cpp
        scene/sph_scene.cpp scene/training_scene.cpp scene/values.cpp scene/writer.cpp
        study/analysis.cpp study/answer.cpp study/command.cpp study/files.cpp study/job.cpp study/launch.cpp study/plan.cpp
        study/plots.cpp study/report.cpp study/study.cpp study/table.cpp study/tables.cpp
        training/command.cpp training/json_files.cpp training/plan.cpp training/plan_controller.cpp
        training/plan_objective.cpp training/reports.cpp training/runner.cpp training/tables.cpp
        view/album.cpp view/backdrop.cpp view/command.cpp view/director.cpp view/elastic_backdrop.cpp view/gait_show.cpp
        view/grip.cpp view/paraview_script.cpp view/reduced_show.cpp view/running_show.cpp view/tuning.cpp
    PUBLIC krene::io nlohmann_json::nlohmann_json
    PRIVATE krene::autodiff krene::physics krene::search krene::reduced fmt::fmt tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_definitions(krene_app PUBLIC KRENE_VERSION="${PROJECT_VERSION}")

set_property(SOURCE view/command.cpp PROPERTY COMPILE_DEFINITIONS KRENE_WINDOW_MODULE="../lib/krene/window.so")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS view/view.py)
file(READ view/view.py script)
file(CONFIGURE OUTPUT ${KRENE_INCLUDE_DIR}/krene/view.py.inc CONTENT "R\"python(@script@)python\"" @ONLY)

# Now, so that the linter finds it, and again at every build.
set(commit_file ${KRENE_INCLUDE_DIR}/krene/commit.inc)
set(note_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_file}
                -P ${PROJECT_SOURCE_DIR}/cmake/note-commit.cmake)
execute_process(COMMAND ${note_commit})
add_custom_target(krene_commit COMMAND ${note_commit} BYPRODUCTS ${commit_file} COMMENT "Noting the commit" VERBATIM)
add_dependencies(krene_app krene_commit)

add_executable(krene main.cpp)
target_link_libraries(krene PRIVATE krene::app CLI11::CLI11)

if(KRENE_BUILD_VIEWER)
    add_subdirectory(view/window)
    add_dependencies(krene krene_window)
endif()
