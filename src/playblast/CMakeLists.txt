welter_module(PUBLIC welter_scene)
