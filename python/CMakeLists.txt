find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

welter_helper(welter-usd welter_usd)
welter_helper(welter-farm welter_farm)
