#include <stdio.h>
#include <stdlib.h>

#include "blur.h"

int main(void) {
  float pixels[2][5] = {{0, 0, 9, 0, 0}, {3, 6, 9, 12, 15}};
  memref_2d_f32 image = memref_2d_f32_row_major(&pixels[0][0], 2, 5);

  memref_2d_f32 blurred;
  _mlir_ciface_blur(&blurred, &image);

  for (int64_t y = 0; y < blurred.sizes[0]; ++y) {
    for (int64_t x = 0; x < blurred.sizes[1]; ++x)
      printf(" %g", blurred.aligned[blurred.offset + y * blurred.strides[0] + x * blurred.strides[1]]);
    printf("\n");
  }
  free(blurred.allocated);
}
