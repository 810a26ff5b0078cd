# Language level, optimisation, warnings and sanitizers for all of Krene.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual)
if(KRENE_WERROR)
    add_compile_options(-Werror)
endif()

# Without errno a square root is one instruction. -ffast-math stays off: it reorders sums and hides NaNs.
add_compile_options(-fno-math-errno)
if(KRENE_CPU_ARCH)
    add_compile_options(-march=${KRENE_CPU_ARCH})
endif()

if(KRENE_GPU_PATH)
    add_compile_definitions(KRENE_GPU_PATH)
endif()

if(KRENE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

find_program(KRENE_CCACHE ccache)
if(KRENE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${KRENE_CCACHE})
endif()
