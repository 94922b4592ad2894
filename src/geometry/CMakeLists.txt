find_library(QHULL_LIBRARY qhull_r REQUIRED)
welter_module(PUBLIC welter_scene PRIVATE ${QHULL_LIBRARY})
