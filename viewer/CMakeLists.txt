# The page, in four files that src/view embeds.
set(folder "${CMAKE_CURRENT_BINARY_DIR}")
set(packages "${CMAKE_CURRENT_SOURCE_DIR}/node_modules")
set(files "${folder}/index.html" "${folder}/style.css" "${folder}/main.js" "${folder}/player.wasm")
set(WELTER_PAGE_FOLDER "${folder}" PARENT_SCOPE)
set(WELTER_PAGE_FILES ${files} PARENT_SCOPE)

set(WELTER_VIEWER ON CACHE STRING "Whether to build the viewer's page: ON, OFF, or AUTO for if its tools can be had")
find_program(CLANG_PROGRAM clang)
find_program(WASM_LINKER wasm-ld)
find_program(NODE_PROGRAM node)
set(lack "")
if(NOT WELTER_VIEWER)
  set(lack "WELTER_VIEWER is off")
elseif(NOT CLANG_PROGRAM OR NOT WASM_LINKER OR NOT NODE_PROGRAM)
  set(lack "it needs clang, lld and Node.js")
elseif(WELTER_VIEWER STREQUAL "AUTO")
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/viewer_packages.sh" --prefer-offline --fetch-retries=0
                  --fetch-timeout=20000 RESULT_VARIABLE status TIMEOUT 300)
  if(NOT status EQUAL 0)
    set(lack "npm could not fetch its packages")
  endif()
endif()
if(lack AND WELTER_VIEWER AND NOT WELTER_VIEWER STREQUAL "AUTO")
  message(FATAL_ERROR "The viewer's page cannot be built, as ${lack}; install them, or set WELTER_VIEWER=OFF")
elseif(lack)
  message(WARNING "`welter view` is left out, as ${lack}")
  list(TRANSFORM files REPLACE "([^/]+)$" "empty/\\1")
  foreach(file IN LISTS files)
    file(WRITE "${file}" "")
  endforeach()
  add_custom_target(welter_page)
  set(WELTER_PAGE_FOLDER "${folder}/empty" PARENT_SCOPE)
  set(WELTER_PAGE_FILES ${files} PARENT_SCOPE)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT main.js style.css index.html
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/viewer_packages.sh"
  COMMAND "${NODE_PROGRAM}" "${packages}/.bin/esbuild" src/main.ts src/style.css src/index.html --bundle --minify
          --format=esm --loader:.glsl=text --loader:.html=copy --log-level=warning "--outdir=${folder}"
  COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/main.js" "${folder}/style.css" "${folder}/index.html"
  DEPENDS package.json ${sources}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMENT "Bundling the viewer"
  VERBATIM)

# The runtime and the page's end of it, compiled as one.
file(GLOB runtime CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/*.cpp" "${PROJECT_SOURCE_DIR}/runtime/detail/*.cpp")
list(TRANSFORM runtime REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${runtime})
file(CONFIGURE OUTPUT player.cpp CONTENT "${includes}#include \"${CMAKE_CURRENT_SOURCE_DIR}/wasm/player.cpp\"\n")
add_custom_command(OUTPUT player.wasm
  COMMAND "${CLANG_PROGRAM}" --no-default-config --target=wasm32 -std=c++17 -O3 -msimd128 -mbulk-memory -fno-math-errno
          -ffp-contract=off -fno-exceptions -fno-rtti -nostdlib -Wall -Wl,--no-entry,--strip-all,-z,stack-size=1048576
          "-I${PROJECT_SOURCE_DIR}/runtime" -MD -MF player.d -MT "${folder}/player.wasm" player.cpp -o player.wasm
  DEPENDS "${folder}/player.cpp"
  DEPFILE "${folder}/player.d"
  COMMENT "Building the runtime for wasm32"
  VERBATIM)

add_custom_target(welter_page DEPENDS ${files})

# The same on this processor, for tests and benchmarks to hold the page's against.
if(BUILD_TESTING)
  add_executable(wlt_page_native wasm/native.cpp wasm/player.cpp)
  target_link_libraries(wlt_page_native PRIVATE wlt)
endif()
