# The libraries of a build without root. The compiler, Kokkos, Kokkos Kernels and MPI are the site's.
# docs/clusters.md has the steps.
name: krene
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.25
  - ninja
  - fmt
  - xsimd
  - eigen 3.4.*
  - suitesparse
  - vtk 9.*
  - hdf5 * nompi_*
  - zlib
  - tomlplusplus
  - cli11
  - nlohmann_json
  - gtest
  - gmock
