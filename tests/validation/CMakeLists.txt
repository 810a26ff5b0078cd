# The coarse version of each case. The system's Python is the one that has VTK's modules.
find_program(KRENE_PYTHON python3 HINTS /usr/bin REQUIRED)

set(data)
if(KRENE_REFERENCE_DATA)
    set(data --data ${KRENE_REFERENCE_DATA})
endif()

foreach(case still_water poiseuille cavity martin_moyce kleefsman threads)
    add_test(NAME validation.${case}
             COMMAND ${KRENE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/validate.py --case ${case} --coarse
                     --krene $<TARGET_FILE:krene> --out ${CMAKE_CURRENT_BINARY_DIR}/out ${data})
    set_tests_properties(validation.${case} PROPERTIES SKIP_RETURN_CODE 77 LABELS validation)
endforeach()

add_test(NAME validation.gaits
         COMMAND ${KRENE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/gaits.py --quick --krene $<TARGET_FILE:krene>
                 --out ${CMAKE_CURRENT_BINARY_DIR}/out/gaits)
set_tests_properties(validation.gaits PROPERTIES LABELS validation)
