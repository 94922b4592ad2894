find_library(ZSTD_LIBRARY zstd REQUIRED)
welter_module(PUBLIC welter_scene PRIVATE ${ZSTD_LIBRARY})
