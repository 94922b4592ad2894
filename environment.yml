# The pinned environment that ./task makes. Changing this file makes ./task build it anew.
name: welter
channels: [conda-forge, nodefaults]
dependencies:
  # Toolchain
  - gxx=14.4.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # clang-tidy needs the headers that come with clang.
  - clang=22.1.5
  - clang-tools=22.1.0
  # Links the runtime for wasm32.
  - lld=22.1.6
  # Numerics and geometry. oneTBB stays at 2021.13, the newest that OpenUSD 25.05 installs with.
  - tbb-devel=2021.13.0
  - eigen=5.0.1
  - libhwy=1.4.0
  - sleef=3.9.0
  - embree=4.4.0
  - qhull=2020.2
  - meshoptimizer=1.0.1
  # Files
  - assimp=6.0.5
  - tomlplusplus=3.3.0
  - nlohmann_json=3.12.0
  - zstd=1.5.7
  - xxhash=0.8.3
  - libpng=1.6.59
  - zlib=1.3.2
  - ffmpeg=8.0.1
  - openusd=25.05.01
  # The viewer's server
  - cpp-httplib=0.43.2
  # Command line
  - fmt=12.2.0
  - cli11=2.7.2
  # Python
  - python=3.12.15
  - numpy=2.5.4
  - nanobind=2.12.0
  - distributed=2026.8.0
  - cryptography=50.0.2
  - dask-jobqueue=0.9.0
  # Packages
  - scikit-build-core=1.1.1
  - rattler-build=0.63.0
  - patchelf=0.19.2
  # Tests and lint
  - gtest=1.18.0
  - pytest=9.1.1
  - jsonschema=4.26.0
  - ruff=0.16.9
  - mypy=1.20.0
  # Bundles the viewer, and runs the wasm32 build of the runtime in its tests.
  - nodejs=25.2.1
  # The peers that benchmarks run beside
  - jolt-physics=5.5.0
  - bullet-cpp=3.25
  - draco=1.5.7
