welter_module(PUBLIC welter_geometry)
