welter_module(PUBLIC welter_rigid)
