find_package(Eigen3 REQUIRED)
find_package(meshoptimizer REQUIRED)
welter_module(PUBLIC welter_formats PRIVATE welter_geometry Eigen3::Eigen meshoptimizer::meshoptimizer)
