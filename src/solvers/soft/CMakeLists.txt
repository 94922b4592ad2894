find_package(Eigen3 REQUIRED)
welter_module(PUBLIC welter_surroundings PRIVATE Eigen3::Eigen)
