welter_module(PUBLIC welter_crowd)
