import * as cf from "../../dialects/cf/index.ts";
import * as checked from "../../dialects/checked/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { lowerAffine } from "../expand/affine/lower-affine.ts";
import { lowerLinalg } from "../expand/linalg/to-loops.ts";
import { reallocPattern } from "../expand/memref/expand-realloc.ts";
import { synchronousDmaPatterns } from "../expand/memref/synchronous-dma.ts";
import { lowerMask } from "../expand/vector/masks.ts";
import { booleanOption, integerOption, targetOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { expandOps } from "../framework/rewrite/expand.ts";
import { buildAssertion, replaceAssertions } from "./assertions.ts";
import { guardBoundary } from "./boundary.ts";
import { applyRules, type Setting } from "./checker.ts";
import { hoistChecks } from "./hoist/versioning.ts";
import { accessRules } from "./rules/accesses.ts";
import { divisionRules } from "./rules/divisions.ts";
import { linalgRules } from "./rules/linalg.ts";
import { shapeRules } from "./rules/shapes.ts";
import { viewRules } from "./rules/views.ts";
import { checkLiveness, trackBuffers } from "./tracking.ts";

/** Marks a module that has its checks, so that running it with `--checked` does not add them again. */
const DONE = "checked.done";

export const insertChecks = definePass("checked", {
  summary: "Adds checked mode's run-time checks. It turns linalg and affine ops into loops and plain accesses.",
  anchor: "builtin.module",
  options: {
    hoist: booleanOption("Guard a copy of each loop nest, free of checks, with one test before it.", true),
    target: targetOption,
  },
  run(module, { hoist, target: { dataLayout } }) {
    replaceAssertions(module);
    if (module.getAttribute(DONE)) return;
    module.setAttribute(DONE, module.context.unit);

    const setting = { dataLayout, emit: buildAssertion, hasRecords: true };
    applyRules(module, linalgRules("equal"), setting);
    lowerLinalg(module);
    lowerAffine({ exact: true }).run(module);
    expandOps(module, [lowerMask, reallocPattern(), ...synchronousDmaPatterns]);
    applyRules(module, [...accessRules(), ...viewRules(), ...shapeRules(), ...divisionRules()], setting);

    let frees = false;
    module.walk((op) => (frees ||= op.info === memref.DeallocOp));
    guardBoundary(module);
    trackBuffers(module, setting);
    // Only this module's own frees are ever recorded.
    if (frees) checkLiveness(module);
    if (hoist) hoistChecks(module, dataLayout);
  },
});

export const locateAssertions = definePass("locate-assertions", {
  summary: "Makes each cf.assert report its place, as the checks of checked mode do.",
  run: replaceAssertions,
});

export const generateRuntimeVerification = definePass("generate-runtime-verification", {
  summary: "Adds a cf.assert for each of checked mode's checks that needs no runtime.",
  options: {
    verboseLevel: integerOption("With 0, a message gives only the place; with 1, also what is wrong.", 1),
    target: targetOption,
  },
  run(root, { verboseLevel, target: { dataLayout } }) {
    const emit: Setting["emit"] = (b, { condition, message }, op) => {
      const [position] = checked.placeOf(op.loc).split("\n");
      const reason = message.pattern.replace(/%./g, (escaped) => (escaped === "%d" ? "?" : "%"));
      const failure = `${position && `${position}: `}'${op.name}' failed a run-time check`;
      b.create(cf.AssertOp, { arg: condition, msg: verboseLevel > 0 ? `${failure}: ${reason}` : failure });
    };
    applyRules(root, [...linalgRules("equal"), ...accessRules(), ...viewRules(), ...shapeRules(), ...divisionRules()], {
      dataLayout,
      emit,
    });
  },
});
