find_package(hwy REQUIRED)
welter_module(PUBLIC welter_geometry hwy::hwy)
# Left out: targets that add nothing for floats, and those whose vectors cannot be members of a struct.
target_compile_definitions(welter_rigid PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_AVX3_DL|HWY_SSSE3|HWY_ALL_SVE|HWY_RVV|HWY_SCALAR)")
# It includes itself once for each instruction set.
set_source_files_properties(stages.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
