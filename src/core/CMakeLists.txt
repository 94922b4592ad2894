find_library(SLEEF_LIBRARY sleef REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
welter_module(PUBLIC fmt::fmt TBB::tbb PRIVATE ${SLEEF_LIBRARY} ${XXHASH_LIBRARY})
target_compile_definitions(welter_core PUBLIC WELTER_VERSION="${PROJECT_VERSION}")
