welter_module(LIGHT PUBLIC welter_shot)
