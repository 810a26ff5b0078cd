# The libraries of a build without root. The compiler, Kokkos, Kokkos Kernels and MPI are the site's.
# docs/clusters.md has the steps.
name: krene
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.25
  - ninja
  - fmt 12.*
  - xsimd 14.*
  - eigen 3.4.*
  - suitesparse
  - vtk 9.6.*
  - hdf5 1.* nompi_*
  - zlib
  - tomlplusplus 3.*
  - cli11 2.*
  - nlohmann_json
  - gtest
  - gmock
