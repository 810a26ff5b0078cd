# Usage: cmake -DSOURCE=folder -DOUTPUT=file -P note-commit.cmake
# Writes the commit that SOURCE is at, as a C++ string. The file is touched only if that has changed.

cmake_minimum_required(VERSION 3.25)

set(commit "")
if(EXISTS "${SOURCE}/.git")
    execute_process(COMMAND git -C "${SOURCE}" describe --always --dirty --abbrev=12 --exclude=*
                    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
    set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "\"@commit@\"\n" @ONLY)
