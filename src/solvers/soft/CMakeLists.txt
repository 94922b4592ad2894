find_package(Eigen3 REQUIRED)
welter_module(PUBLIC welter_geometry PRIVATE Eigen3::Eigen)
