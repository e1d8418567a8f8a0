# Lets a C or C++ project have .mlir sources:
#
#   find_package(MemrefLLVM REQUIRED CONFIG PATHS node_modules/memref-llvm/cmake)
#   memref_target_sources(app blur.mlir OPTIONS -O2 --cpu=x86-64-v3)

find_program(MEMREF_NODE node REQUIRED)

# memref_target_sources(<target> <file>... [OPTIONS <flag of memref-compile>...])
# Compiles each NAME.mlir into the target, puts NAME.h on its include path, and links the runtime.
function(memref_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH package)
  set(compiler "${package}/dist/bin/memref-compile.cjs")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.mlir.dir")
  file(MAKE_DIRECTORY "${folder}")

  # CMake tells how to link a target from its sources, and an object file does not say.
  get_target_property(sources ${target} SOURCES)
  if(NOT sources)
    set(language C)
    if(CMAKE_CXX_COMPILER_LOADED)
      set(language CXX)
    endif()
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE ${language})
  endif()

  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY name)
    add_custom_command(
      OUTPUT "${folder}/${name}.o" "${folder}/${name}.h"
      COMMAND "${MEMREF_NODE}" "${compiler}" "${source}" -o "${folder}/${name}.o" --header "${folder}/${name}.h"
              "$<$<CONFIG:Debug>:-O0>" "$<$<CONFIG:Debug,RelWithDebInfo>:-g>" --threads=0 ${arg_OPTIONS}
      DEPENDS "${source}" "${compiler}"
      COMMENT "Compiling ${name}.mlir"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.o" "${folder}/${name}.h")
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # Unlike target_link_libraries, this suits a target that uses either of that command's signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${package}/build/libmemref_runtime.a" m dl pthread)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${package}/build/libmemref_runtime.a" m dl pthread)
  endif()
endfunction()
