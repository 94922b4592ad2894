find_package(hwy REQUIRED)
welter_module(PUBLIC welter_geometry hwy::hwy)
