# cmake -S examples/c -B /tmp/blur && cmake --build /tmp/blur && /tmp/blur/blur
cmake_minimum_required(VERSION 3.20)
project(blur C)

# In a project of your own, the path is node_modules/memref-llvm/cmake.
find_package(MemrefLLVM REQUIRED CONFIG PATHS ../../cmake)

add_executable(blur main.c)
memref_target_sources(blur blur.mlir)
