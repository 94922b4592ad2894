find_package(Eigen3 REQUIRED)
welter_module(PUBLIC welter_rigid welter_soft PRIVATE Eigen3::Eigen)
