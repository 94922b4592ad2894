find_package(embree 4 REQUIRED)
find_package(PNG REQUIRED)
welter_module(PUBLIC welter_scene PRIVATE welter_formats embree PNG::PNG)

# The program looks beside itself, so that it holds no path of the build.
find_program(FFMPEG_PROGRAM ffmpeg)
if(FFMPEG_PROGRAM)
  file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  file(CREATE_LINK "${FFMPEG_PROGRAM}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ffmpeg" SYMBOLIC)
endif()
