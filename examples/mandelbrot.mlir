// Draws the Mandelbrot set, eight pixels at a time, and prints it as a greyscale image.
//
//     memref-run examples/mandelbrot.mlir > mandelbrot.pgm

!reals = vector<8xf32>
!counts = vector<8xi32>

// How many steps of z = z^2 + c each of eight points takes to escape, up to 255.
func.func private @escape_times(%re: !reals, %im: !reals) -> !counts {
  %origin = arith.constant dense<0.0> : !reals
  %four = arith.constant dense<4.0> : !reals
  %none = arith.constant dense<0> : !counts
  %all = arith.constant dense<true> : vector<8xi1>
  %end:4 = affine.for %step = 0 to 255 iter_args(%x = %origin, %y = %origin, %was_inside = %all, %steps = %none)
      -> (!reals, !reals, vector<8xi1>, !counts) {
    %xx = arith.mulf %x, %x : !reals
    %yy = arith.mulf %y, %y : !reals
    %xy = arith.mulf %x, %y : !reals
    %norm = arith.addf %xx, %yy : !reals
    %is_near = arith.cmpf olt, %norm, %four : !reals
    %inside = arith.andi %was_inside, %is_near : vector<8xi1>
    %one = arith.extui %inside : vector<8xi1> to !counts
    %next_steps = arith.addi %steps, %one : !counts

    %square_re = arith.subf %xx, %yy : !reals
    %square_im = arith.addf %xy, %xy : !reals
    %next_x = arith.addf %square_re, %re : !reals
    %next_y = arith.addf %square_im, %im : !reals
    affine.yield %next_x, %next_y, %inside, %next_steps : !reals, !reals, vector<8xi1>, !counts
  }
  return %end#3 : !counts
}

// first + (pixel + offsets) / 256
func.func private @coordinates(%pixel: index, %offsets: !reals, %first: !reals) -> !reals {
  %scale = arith.constant dense<0.00390625> : !reals
  %whole = arith.index_cast %pixel : index to i32
  %real = arith.sitofp %whole : i32 to f32
  %same = vector.broadcast %real : f32 to !reals
  %pixels = arith.addf %same, %offsets : !reals
  %coordinates = vector.fma %pixels, %scale, %first : !reals
  return %coordinates : !reals
}

func.func @main() {
  %left = arith.constant dense<-2.25> : !reals
  %top = arith.constant dense<-1.125> : !reals
  %across = arith.constant dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]> : !reals
  %level = arith.constant dense<0.0> : !reals
  %image = memref.alloc() : memref<576x768xi32>
  affine.parallel (%row) = (0) to (576) {
    %im = func.call @coordinates(%row, %level, %top) : (index, !reals, !reals) -> !reals
    affine.for %column = 0 to 768 step 8 {
      %re = func.call @coordinates(%column, %across, %left) : (index, !reals, !reals) -> !reals
      %steps = func.call @escape_times(%re, %im) : (!reals, !reals) -> !counts
      affine.vector_store %steps, %image[%row, %column] : memref<576x768xi32>, !counts
    }
  }

  // The square root brings out the faint bands; the set itself is black.
  %never = arith.constant 255 : i32
  %black = arith.constant 0 : i32
  %sixteen = arith.constant 16.0 : f32
  vector.print str "P2 768 576 255\n"
  affine.for %row = 0 to 576 {
    affine.for %column = 0 to 768 {
      %steps = affine.load %image[%row, %column] : memref<576x768xi32>
      %real = arith.sitofp %steps : i32 to f32
      %root = math.sqrt %real : f32
      %bright = arith.mulf %root, %sixteen : f32
      %grey = arith.fptosi %bright : f32 to i32
      %in_set = arith.cmpi eq, %steps, %never : i32
      %pixel = arith.select %in_set, %black, %grey : i32
      vector.print %pixel : i32
    }
  }
  memref.dealloc %image : memref<576x768xi32>
  return
}
