// The named ops whose subscripts are fixed: products, convolutions and pooling. See `Subscripts` for the notation.
import { pseudoRandom } from "./bodies.ts";
import { convolution, defineFixedOp, plainConvolution, pool, product } from "./fixed-families.ts";

export const DotOp = product("dot", "k,k->");
export const MatvecOp = product("matvec", "mk,k->m");
export const VecmatOp = product("vecmat", "k,kn->n");
export const BatchMatvecOp = product("batch_matvec", "bmk,bk->bm");
export const BatchVecmatOp = product("batch_vecmat", "bk,bkn->bn");
export const Mmt4DOp = product("mmt4d", "mkil,nkjl->mnij;mnkijl");
export const BatchMmt4DOp = product("batch_mmt4d", "bmkil,bnkjl->bmnij;bmnkijl");
export const QuantizedMatmulOp = product("quantized_matmul", "mk,kn,,->mn");
export const QuantizedBatchMatmulOp = product("quantized_batch_matmul", "bmk,bkn,,->bmn");

export const Conv1DOp = plainConvolution("conv_1d", "w,W->w");
export const Conv2DOp = plainConvolution("conv_2d", "hw,HW->hw");
export const Conv3DOp = plainConvolution("conv_3d", "dhw,DHW->dhw");

export const Conv1DNwcWcfOp = convolution("conv_1d_nwc_wcf", "nwc,Wcf->nwf");
export const Conv1DNcwFcwOp = convolution("conv_1d_ncw_fcw", "ncw,fcW->nfw");
export const Conv2DNhwcHwcfOp = convolution("conv_2d_nhwc_hwcf", "nhwc,HWcf->nhwf");
export const Conv2DNhwcHwcfQOp = convolution("conv_2d_nhwc_hwcf_q", "nhwc,HWcf,,->nhwf");
export const Conv2DNhwcFhwcOp = convolution("conv_2d_nhwc_fhwc", "nhwc,fHWc->nhwf");
export const Conv2DNhwcFhwcQOp = convolution("conv_2d_nhwc_fhwc_q", "nhwc,fHWc,,->nhwf");
export const Conv2DNchwFchwOp = convolution("conv_2d_nchw_fchw", "nchw,fcHW->nfhw");
export const Conv2DNchwFchwQOp = convolution("conv_2d_nchw_fchw_q", "nchw,fcHW,,->nfhw");
export const Conv2DNgchwFgchwOp = convolution("conv_2d_ngchw_fgchw", "ngchw,fgcHW->ngfhw");
export const Conv2DNgchwGfchwOp = convolution("conv_2d_ngchw_gfchw", "ngchw,gfcHW->ngfhw");
export const Conv2DNgchwGfchwQOp = convolution("conv_2d_ngchw_gfchw_q", "ngchw,gfcHW,,->ngfhw");
export const Conv2DNhwgcGfhwcOp = convolution("conv_2d_nhwgc_gfhwc", "nhwgc,gfHWc->nhwgf");
export const Conv2DNhwgcGfhwcQOp = convolution("conv_2d_nhwgc_gfhwc_q", "nhwgc,gfHWc,,->nhwgf");
export const Conv3DNdhwcDhwcfOp = convolution("conv_3d_ndhwc_dhwcf", "ndhwc,DHWcf->ndhwf");
export const Conv3DNdhwcDhwcfQOp = convolution("conv_3d_ndhwc_dhwcf_q", "ndhwc,DHWcf,,->ndhwf");
export const Conv3DNcdhwFcdhwOp = convolution("conv_3d_ncdhw_fcdhw", "ncdhw,fcDHW->nfdhw");
export const DepthwiseConv1DNwcWcOp = convolution("depthwise_conv_1d_nwc_wc", "nwc,Wc->nwc");
export const DepthwiseConv1DNcwCwOp = convolution("depthwise_conv_1d_ncw_cw", "ncw,cW->ncw;nwcW");
export const DepthwiseConv1DNwcWcmOp = convolution("depthwise_conv_1d_nwc_wcm", "nwc,Wcm->nwcm");
export const DepthwiseConv2DNhwcHwcOp = convolution("depthwise_conv_2d_nhwc_hwc", "nhwc,HWc->nhwc");
export const DepthwiseConv2DNhwcHwcQOp = convolution("depthwise_conv_2d_nhwc_hwc_q", "nhwc,HWc,,->nhwc");
export const DepthwiseConv2DNchwChwOp = convolution("depthwise_conv_2d_nchw_chw", "nchw,cHW->nchw;nhwcHW");
export const DepthwiseConv2DNhwcHwcmOp = convolution("depthwise_conv_2d_nhwc_hwcm", "nhwc,HWcm->nhwcm");
export const DepthwiseConv2DNhwcHwcmQOp = convolution("depthwise_conv_2d_nhwc_hwcm_q", "nhwc,HWcm,,->nhwcm");
export const DepthwiseConv3DNdhwcDhwcOp = convolution("depthwise_conv_3d_ndhwc_dhwc", "ndhwc,DHWc->ndhwc;ndhwDHWc");
export const DepthwiseConv3DNcdhwCdhwOp = convolution("depthwise_conv_3d_ncdhw_cdhw", "ncdhw,cDHW->ncdhw;ndhwDHWc");
export const DepthwiseConv3DNdhwcDhwcmOp = convolution(
  "depthwise_conv_3d_ndhwc_dhwcm",
  "ndhwc,DHWcm->ndhwcm;ndhwmDHWc",
);

export const PoolingNwcSumOp = pool("nwc", "sum");
export const PoolingNwcMaxOp = pool("nwc", "max");
export const PoolingNwcMinOp = pool("nwc", "min");
export const PoolingNwcMaxUnsignedOp = pool("nwc", "max_unsigned");
export const PoolingNwcMinUnsignedOp = pool("nwc", "min_unsigned");
export const PoolingNcwSumOp = pool("ncw", "sum");
export const PoolingNcwMaxOp = pool("ncw", "max");
export const PoolingNhwcSumOp = pool("nhwc", "sum");
export const PoolingNhwcMaxOp = pool("nhwc", "max");
export const PoolingNhwcMinOp = pool("nhwc", "min");
export const PoolingNhwcMaxUnsignedOp = pool("nhwc", "max_unsigned");
export const PoolingNhwcMinUnsignedOp = pool("nhwc", "min_unsigned");
export const PoolingNchwSumOp = pool("nchw", "sum");
export const PoolingNchwMaxOp = pool("nchw", "max");
export const PoolingNdhwcSumOp = pool("ndhwc", "sum");
export const PoolingNdhwcMaxOp = pool("ndhwc", "max");
export const PoolingNdhwcMinOp = pool("ndhwc", "min");

export const FillRng2DOp = defineFixedOp("fill_rng_2d", ",,->mn", {
  summary: "Fills a matrix with random numbers, given their range and a seed",
  meaning: { body: pseudoRandom, isOpaque: true },
  properties: {},
});
