// RUN: memref-run -O0 %s | FileCheck %s --match-full-lines
// RUN: memref-opt %s --expand-strided-metadata | memref-run -O3 | FileCheck %s --match-full-lines

memref.global "private" constant @grid : memref<3x2xi32> = dense<[[1, 2], [3, 4], [5, 6]]>
memref.global "private" @scratch : memref<4xi32>

// The third element of the rows and columns from [0, 0] on.
func.func @third(%rows: index, %columns: index) {
  %c2 = arith.constant 2 : index
  %g = memref.get_global @grid : memref<3x2xi32>
  %part = memref.subview %g[0, 0] [%rows, %columns] [1, 1] : memref<3x2xi32> to memref<?x?xi32, strided<[2, 1]>>
  %line = memref.collapse_shape %part [[0, 1]] : memref<?x?xi32, strided<[2, 1]>> into memref<?xi32, strided<[?]>>
  %x = memref.load %line[%c2] : memref<?xi32, strided<[?]>>
  vector.print %x : i32
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  // CHECK: 3
  call @third(%c3, %c2) : (index, index) -> ()
  // One column takes the stride of the rows.
  // CHECK-NEXT: 5
  call @third(%c3, %c1) : (index, index) -> ()

  // A private global has storage even without a value.
  // CHECK-NEXT: 7
  %seven = arith.constant 7 : i32
  %scratch = memref.get_global @scratch : memref<4xi32>
  memref.store %seven, %scratch[%c3] : memref<4xi32>
  %back = memref.load %scratch[%c3] : memref<4xi32>
  vector.print %back : i32

  // Neither a nested module nor a block that nothing leads to ever runs.
  builtin.module {
    func.func @nested() {
      return
    }
  }
  return

^unreachable:
  %a = arith.addi %b, %b : index
  %b = arith.addi %a, %a : index
  cf.br ^unreachable
}
