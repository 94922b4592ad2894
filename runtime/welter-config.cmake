# find_package(welter) gives wlt::wlt, the player of real-time caches. It depends on nothing.
include("${CMAKE_CURRENT_LIST_DIR}/welter-targets.cmake")
