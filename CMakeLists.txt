# Builds the native half of memref-llvm: the C runtime and the companion addon to llvm-bindings.
cmake_minimum_required(VERSION 3.20)
project(memref-llvm C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra)

# The runtime: shared for the JIT, static for linking into users' libraries.
file(GLOB runtime_sources CONFIGURE_DEPENDS native/runtime/*.c)
add_library(runtime_objects OBJECT ${runtime_sources})
set_target_properties(runtime_objects PROPERTIES C_VISIBILITY_PRESET hidden)
add_library(runtime_shared SHARED $<TARGET_OBJECTS:runtime_objects>)
add_library(runtime_static STATIC $<TARGET_OBJECTS:runtime_objects>)
target_link_libraries(runtime_shared PRIVATE m pthread ${CMAKE_DL_LIBS})
set_target_properties(runtime_shared runtime_static PROPERTIES OUTPUT_NAME memref_runtime)

# The addon. LLVM's code comes from llvm-bindings.node itself, so that both work on the same objects.
find_program(NODE node REQUIRED)
function(ask_node variable expression)
  execute_process(
    COMMAND ${NODE} -p "${expression}"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_node(node_headers "path.join(process.execPath, '../../include/node')")
target_include_directories(runtime_objects SYSTEM PRIVATE ${node_headers})
ask_node(bindings "path.dirname(require.resolve('llvm-bindings'))")
ask_node(addon_api "path.dirname(require.resolve('node-addon-api', { paths: [require.resolve('llvm-bindings')] }))")
find_package(LLVM 14 REQUIRED CONFIG)

file(GLOB addon_sources CONFIGURE_DEPENDS native/addon/*.cpp)
add_library(addon MODULE ${addon_sources})
# Parsing LLVM's headers is most of the compile time, so a unity build does it once.
set_target_properties(addon PROPERTIES OUTPUT_NAME memref_addon PREFIX "" SUFFIX ".node" UNITY_BUILD ON)
target_include_directories(addon SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${bindings}/include ${addon_api} ${node_headers})
target_compile_definitions(addon PRIVATE NAPI_VERSION=8)
target_compile_options(addon PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(addon PRIVATE ${bindings}/build/Release/llvm-bindings.node)

add_custom_target(check
  COMMAND npm run build
  COMMAND npm test
  DEPENDS addon runtime_shared runtime_static
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Running the lit and unit tests"
  USES_TERMINAL)
