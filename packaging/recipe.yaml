# For rattler-build, through `./task package conda`, which pins what is unpinned here as environment.yml does.
context:
  version: ${{ env.get("WELTER_VERSION") }}

package:
  name: welter
  version: ${{ version }}

source:
  - path: ..
  # The build has no home folder, and so none of npm's settings or cache.
  - path: ../viewer/node_modules
    target_directory: viewer/node_modules
    use_gitignore: false

build:
  script:
    - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib -DPython_EXECUTABLE="$PYTHON" -DBUILD_TESTING=OFF
      -DWELTER_VIEWER=AUTO
    - cmake --build build --parallel "$CPU_COUNT" --target welter welter_python wlt
    - cmake --install build --prefix "$PREFIX" --strip --component runtime
    - cmake --install build --prefix "$PREFIX" --strip --component program
    - $PYTHON packaging/licences.py "$PREFIX/share/welter/licences"

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    # For the viewer's page
    - clang
    - lld
    - nodejs
  host:
    - assimp
    - cli11
    - cpp-httplib
    - eigen
    - embree
    - fmt
    - libhwy
    - libiconv
    - libpng
    - meshoptimizer
    - nanobind
    - nlohmann_json
    - python
    - qhull
    - sleef
    - tbb-devel
    - tomlplusplus
    - xxhash
    - zlib
    - zstd
  run:
    - python
    - numpy >=1.24
    - distributed >=2024.1
    - cryptography
    - ffmpeg >=6
    - openusd >=25.5
    # Its package does not ask for itself.
    - ${{ pin_compatible("meshoptimizer", upper_bound="x.x") }}

tests:
  - script:
      - python packaging/main_job.py "$PREFIX/bin/welter"
    files:
      source:
        - packaging/main_job.py

about:
  summary: The physics pass between animation and rendering, for film and game effects
  license: Apache-2.0
  license_file: LICENSE
