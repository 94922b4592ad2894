# What is installed, in three components: `runtime`, which runtime/ declares; `program`; and `libraries`, the shared
# ones that the program needs and the system lacks. A wheel keeps all within its Python package.
if(POLICY CMP0177)
  cmake_policy(SET CMP0177 NEW)
endif()
if(SKBUILD)
  set(site .)
  set(programs welter/bin)
  set(libraries welter/lib)
  set(data welter/share)
  # From a virtual environment's site-packages.
  set(interpreter ../../../bin/python3)
  install(PROGRAMS wheel_command.sh DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME welter COMPONENT program)
else()
  set(WELTER_INSTALL_PYTHONDIR "lib/python${WELTER_PYTHON_VERSION}/site-packages"
      CACHE STRING "Where the Python packages go, from the prefix")
  set(site "${WELTER_INSTALL_PYTHONDIR}")
  set(programs bin)
  set(libraries lib/welter)
  set(data share/welter)
  set(interpreter bin/python3)
endif()

install(TARGETS welter RUNTIME DESTINATION "${programs}" COMPONENT program)
install(TARGETS welter_python LIBRARY DESTINATION "${site}/welter" COMPONENT program)

function(install_sources destination)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  install(DIRECTORY ${ARGN} DESTINATION "${destination}" COMPONENT program OPTIONAL PATTERN __pycache__ EXCLUDE
          REGEX "/welter_blender/_toml$" EXCLUDE)
endfunction()
install_sources("${site}" python/welter python/welter_usd python/welter_farm)
install_sources("${data}" schema blender examples runtime)
# In the checkout the add-on has only a link to this.
install_sources("${data}/blender/welter_blender" python/welter/_toml)
install(FILES ../LICENSE DESTINATION "${data}" COMPONENT program)

# The program and the module each look for the helpers beside themselves.
set(folders "${programs}" "${site}/welter/bin")
list(TRANSFORM folders REPLACE "^\\./" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REGEX REPLACE "[^/]+" ".." up "${folder}")
  foreach(job usd farm)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${folder}/welter-${job}")
    welter_write_helper("${file}" welter_${job} "$here/${up}/${interpreter}" "$here/${up}/${site}")
    install(PROGRAMS "${file}" DESTINATION "${folder}" COMPONENT program)
  endforeach()
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${folder}/welter-examples")
  welter_write_helper("${file}" write_example "$here/${up}/${interpreter}" "$here/${up}/${data}/examples")
  install(PROGRAMS "${file}" DESTINATION "${folder}" COMPONENT program)
  # A farm's workers run the program.
  if(NOT folder STREQUAL programs)
    file(CREATE_LINK "${up}/${programs}/welter" "${CMAKE_CURRENT_BINARY_DIR}/${folder}/welter" SYMBOLIC)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${folder}/welter" DESTINATION "${folder}" COMPONENT program)
  endif()
endforeach()

string(CONFIGURE [[
  get_filename_component(root "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  set(root "$ENV{DESTDIR}${root}")
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "@WELTER_PYTHON@" -B "@CMAKE_CURRENT_SOURCE_DIR@/bundle.py" "--strip=@CMAKE_STRIP@"
            "--libraries=${root}/@libraries@" "--licences=${root}/@data@/licences"
            --binary "$<TARGET_FILE:welter>" "${root}/@programs@/welter"
            --binary "$<TARGET_FILE:welter_python>" "${root}/@site@/welter/$<TARGET_FILE_NAME:welter_python>")
]] bundle @ONLY)
install(CODE "${bundle}" COMPONENT libraries)
