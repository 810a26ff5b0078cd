# Language level, optimisation, warnings and sanitizers for all of Krene.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual)
if(KRENE_WERROR)
    add_compile_options(-Werror)
endif()

# Code that includes Krene's headers must agree with its libraries on these, so installed targets pass them on.
# Without errno a square root is one instruction. -ffast-math stays off: it reorders sums and hides NaNs.
set(krene_compile_options -fno-math-errno)
set(krene_definitions "")
set(krene_link_options "")
if(KRENE_CPU_ARCH)
    list(APPEND krene_compile_options -march=${KRENE_CPU_ARCH})
endif()
if(KRENE_GPU_PATH)
    list(APPEND krene_definitions KRENE_GPU_PATH)
endif()
if(KRENE_SANITIZE)
    list(APPEND krene_compile_options -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # These checks keep every record out of registers, and one adjoint then takes over ten minutes to compile. The
    # address sanitizer finds a bad pointer anyway.
    list(APPEND krene_compile_options -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr
                                      -fno-sanitize-address-use-after-scope)
    list(APPEND krene_link_options -fsanitize=address,undefined)
endif()
add_compile_options(${krene_compile_options})
add_compile_definitions(${krene_definitions})
add_link_options(${krene_link_options})

find_program(KRENE_CCACHE ccache)
if(KRENE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache hashes the word "native", not what it means here, and the unlike nodes of a cluster share one cache.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null
                    OUTPUT_VARIABLE cpu_macros ERROR_QUIET)
    string(MD5 cpu "${cpu_macros}")
    # Depend mode skips the preprocessor, which costs time and shows only one of a GPU compiler's passes.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_NAMESPACE=krene-${cpu} CCACHE_DEPEND=1 CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${KRENE_CCACHE})
endif()
