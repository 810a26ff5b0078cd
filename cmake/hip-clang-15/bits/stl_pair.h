// Clang 15, compiling HIP as C++20, crashes on a class that holds a std::pair, as GoogleTest and <regex> do. The
// cause is the pair's constrained assignment, so this wrapper selects libstdc++'s C++17 form of the same class.
#pragma once

#include <compare> // Defines the macro, which therefore stays undefined below.

#pragma push_macro("__cpp_lib_concepts")
#undef __cpp_lib_concepts
#include_next <bits/stl_pair.h>
#pragma pop_macro("__cpp_lib_concepts")
