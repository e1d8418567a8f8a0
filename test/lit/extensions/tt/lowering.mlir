// RUN: memref-run %s | FileCheck %s
// RUN: memref-opt %s --finalize-memref-to-llvm | FileCheck %s --check-prefix=HOST --implicit-check-not='ptr<' --implicit-check-not=' memref.'

#l1 = #tt.memory_space<l1>
#dram = #tt.memory_space<dram>

// HOST: llvm.mlir.global private constant @table({{.*}}addr_space = 0
memref.global "private" constant @table : memref<2xi32, #dram> = dense<[20, 22]>

// CHECK: 42
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2xi32, #dram>
  %near = memref.alloca() : memref<2xi32, #l1>
  memref.copy %table, %near : memref<2xi32, #dram> to memref<2xi32, #l1>
  %host = memref.memory_space_cast %near : memref<2xi32, #l1> to memref<2xi32>
  %unranked = memref.cast %near : memref<2xi32, #l1> to memref<*xi32, #l1>
  %moved = memref.memory_space_cast %unranked : memref<*xi32, #l1> to memref<*xi32, #dram>
  %far = memref.cast %moved : memref<*xi32, #dram> to memref<2xi32, #dram>
  %a = memref.load %host[%c0] : memref<2xi32>
  %b = memref.load %far[%c1] : memref<2xi32, #dram>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
