# Winnow as a VTK module and Python package, without ParaView. `./run conda` makes and uses it.
name: winnow
channels:
  - conda-forge
dependencies:
  - vtk=9.7.0
  - python=3.12
  - cuda-nvcc=13.0
  - cuda-nvtx-dev
  - gxx_linux-64
  - tbb-devel
  - cmake
  - ninja
  # Tests and benchmarks
  - cuda-cuobjdump
  - cuda-nvdisasm
  - gtest
  - pytest
  - numpy
  - scikit-image
  - scipy
  - matplotlib-base
  - pyvista
