welter_module(PUBLIC welter_core)
