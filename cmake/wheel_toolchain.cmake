# pip may be run by a conda environment's Python, or a virtual environment over that, with nothing activated. The wheel
# is then still built with that environment's compiler and libraries.
execute_process(COMMAND "${Python_EXECUTABLE}" -c "import sys; print(sys.base_prefix, end='')" OUTPUT_VARIABLE base)
if(IS_DIRECTORY "${base}/conda-meta")
  set(ENV{PATH} "${base}/bin:$ENV{PATH}")
  list(APPEND CMAKE_PREFIX_PATH "${base}")
endif()

# A checkout that has been built has nearly every object in this cache.
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND DEFINED ENV{CCACHE_BASEDIR})
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}")
endif()
