// The named ops whose subscripts are fixed: products, convolutions and pooling. See `Subscripts` for the notation.
import {
  type Attribute,
  attributeOf,
  confined,
  DenseElementsAttr,
  defineOp,
  IntegerAttr,
  type NoFields,
  type OpDefinition,
  optional,
  type PropertyKind,
} from "../../ir/index.ts";
import { multiplyAccumulate, pooling, pseudoRandom, quantizedMultiplyAccumulate } from "./bodies.ts";
import { insAndOuts, structuredBehavior } from "./common.ts";
import { checkOperandCounts, parseNamed, printNamed } from "./named-syntax.ts";
import type { ScalarBody } from "./scalars.ts";
import { iteratorsFor, Structured } from "./structured.ts";
import { Subscripts } from "./subscripts.ts";

const PRODUCTS = {
  dot: "k,k->",
  matvec: "mk,k->m",
  vecmat: "k,kn->n",
  batch_matvec: "bmk,bk->bm",
  batch_vecmat: "bk,bkn->bn",
  mmt4d: "mkil,nkjl->mnij;mnkijl",
  batch_mmt4d: "bmkil,bnkjl->bmnij;bmnkijl",
  quantized_matmul: "mk,kn,,->mn",
  quantized_batch_matmul: "bmk,bkn,,->bmn",
};

/** These have no `strides` and `dilations`. */
const PLAIN_CONVOLUTIONS = { conv_1d: "w,W->w", conv_2d: "hw,HW->hw", conv_3d: "dhw,DHW->dhw" };

const CONVOLUTIONS = {
  conv_1d_nwc_wcf: "nwc,Wcf->nwf",
  conv_1d_ncw_fcw: "ncw,fcW->nfw",
  conv_2d_nhwc_hwcf: "nhwc,HWcf->nhwf",
  conv_2d_nhwc_hwcf_q: "nhwc,HWcf,,->nhwf",
  conv_2d_nhwc_fhwc: "nhwc,fHWc->nhwf",
  conv_2d_nhwc_fhwc_q: "nhwc,fHWc,,->nhwf",
  conv_2d_nchw_fchw: "nchw,fcHW->nfhw",
  conv_2d_nchw_fchw_q: "nchw,fcHW,,->nfhw",
  conv_2d_ngchw_fgchw: "ngchw,fgcHW->ngfhw",
  conv_2d_ngchw_gfchw: "ngchw,gfcHW->ngfhw",
  conv_2d_ngchw_gfchw_q: "ngchw,gfcHW,,->ngfhw",
  conv_2d_nhwgc_gfhwc: "nhwgc,gfHWc->nhwgf",
  conv_2d_nhwgc_gfhwc_q: "nhwgc,gfHWc,,->nhwgf",
  conv_3d_ndhwc_dhwcf: "ndhwc,DHWcf->ndhwf",
  conv_3d_ndhwc_dhwcf_q: "ndhwc,DHWcf,,->ndhwf",
  conv_3d_ncdhw_fcdhw: "ncdhw,fcDHW->nfdhw",
  depthwise_conv_1d_nwc_wc: "nwc,Wc->nwc",
  depthwise_conv_1d_ncw_cw: "ncw,cW->ncw;nwcW",
  depthwise_conv_1d_nwc_wcm: "nwc,Wcm->nwcm",
  depthwise_conv_2d_nhwc_hwc: "nhwc,HWc->nhwc",
  depthwise_conv_2d_nhwc_hwc_q: "nhwc,HWc,,->nhwc",
  depthwise_conv_2d_nchw_chw: "nchw,cHW->nchw;nhwcHW",
  depthwise_conv_2d_nhwc_hwcm: "nhwc,HWcm->nhwcm",
  depthwise_conv_2d_nhwc_hwcm_q: "nhwc,HWcm,,->nhwcm",
  depthwise_conv_3d_ndhwc_dhwc: "ndhwc,DHWc->ndhwc;ndhwDHWc",
  depthwise_conv_3d_ncdhw_cdhw: "ncdhw,cDHW->ncdhw;ndhwDHWc",
  depthwise_conv_3d_ndhwc_dhwcm: "ndhwc,DHWcm->ndhwcm;ndhwmDHWc",
};

const POOLS = {
  sum: pooling("add"),
  max: pooling("max_signed"),
  min: pooling("min_signed"),
  max_unsigned: pooling("max_unsigned", "cast_unsigned"),
  min_unsigned: pooling("min_unsigned", "cast_unsigned"),
};

const POOLING_LAYOUTS: readonly (readonly [layout: string, window: string, pools: (keyof typeof POOLS)[]])[] = [
  ["nwc", "W", ["sum", "max", "min", "max_unsigned", "min_unsigned"]],
  ["ncw", "W", ["sum", "max"]],
  ["nhwc", "HW", ["sum", "max", "min", "max_unsigned", "min_unsigned"]],
  ["nchw", "HW", ["sum", "max"]],
  ["ndhwc", "DHW", ["sum", "max", "min"]],
];

function integersOf(list: Attribute | undefined): bigint[] {
  if (!(list instanceof DenseElementsAttr)) return [];
  return list.toArray().flatMap((element) => (element instanceof IntegerAttr ? [element.value] : []));
}

/** `dense<[2, 1]> : vector<2xi64>`, with a factor for each dimension of the window. */
function windowFactors(rank: number): PropertyKind<DenseElementsAttr> {
  const fits = (list: DenseElementsAttr): boolean =>
    list.scalarType === list.context.i64 &&
    list.type.rank === 1 &&
    list.type.shape[0] === rank &&
    !integersOf(list).includes(0n);
  return confined(attributeOf("a list", DenseElementsAttr), `a dense vector<${rank}xi64> without zeros`, fits);
}

function defineFixedOp(name: string, summary: string, text: string, body: ScalarBody, isStrided = false): OpDefinition {
  const subscripts = new Subscripts(text);
  const factors = optional(windowFactors(subscripts.windowRank));
  const properties: NoFields = isStrided ? { strides: factors, dilations: factors } : {};
  const definition = defineOp(`linalg.${name}`, {
    summary: `${summary}: \`${text.split(";")[0]}\`.`,
    ...insAndOuts,
    ...structuredBehavior,
    properties,
    verify: (named) => checkOperandCounts(named, subscripts.inputCount),
    parse: (parser) => parseNamed(parser, subscripts.inputCount, body),
    print: (named, printer) => printNamed(named, printer),
  });
  Structured.implement(definition, ({ op, inputs, outputs, region }) => {
    const maps = subscripts.maps(
      ...(isStrided ? ["strides", "dilations"] : []).map((name) => integersOf(op.getAttribute(name))),
    );
    return { inputs, outputs, maps, iterators: iteratorsFor(maps[subscripts.inputCount]), body: region.entry };
  });
  return definition;
}

/** Ops that add up products. Those with two scalar inputs first subtract these zero points. */
function defineSumsOfProducts(
  table: Readonly<Record<string, string>>,
  noun: string,
  isStrided = false,
): OpDefinition[] {
  return Object.entries(table).map(([name, text]) =>
    text.includes(",,")
      ? defineFixedOp(name, `Adds a quantized ${noun} to its output`, text, quantizedMultiplyAccumulate, isStrided)
      : defineFixedOp(name, `Adds a ${noun} to its output`, text, multiplyAccumulate, isStrided),
  );
}

/** The products, convolutions and pooling ops, and `linalg.fill_rng_2d`. */
export const fixedOps: readonly OpDefinition[] = [
  ...defineSumsOfProducts(PRODUCTS, "product"),
  ...defineSumsOfProducts(PLAIN_CONVOLUTIONS, "convolution"),
  ...defineSumsOfProducts(CONVOLUTIONS, "convolution", true),
  ...POOLING_LAYOUTS.flatMap(([layout, window, pools]) =>
    pools.map((pool) => {
      const summary = `Folds a sliding window into its output with '${pool}'`;
      return defineFixedOp(`pooling_${layout}_${pool}`, summary, `${layout},${window}->${layout}`, POOLS[pool], true);
    }),
  ),
  defineFixedOp(
    "fill_rng_2d",
    "Fills a matrix with random numbers, given their range and a seed",
    ",,->mn",
    pseudoRandom,
  ),
];
