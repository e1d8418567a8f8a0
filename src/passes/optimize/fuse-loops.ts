import * as linalg from "../../dialects/linalg/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { type Block, noteAt, type Operation } from "../../ir/index.ts";
import { booleanOption, targetOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { remark } from "./explain.ts";
import { emitGroup } from "./fusion/emit.ts";
import { groupsIn } from "./fusion/groups.ts";
import { chooseLayouts } from "./fusion/layouts.ts";

/** Erases an allocation that nothing uses any more but to free it. */
function eraseIfUnused(allocation: Operation): void {
  const { users } = allocation.result(0);
  if (users.every(({ info }) => info === memref.DeallocOp)) for (const op of [...users, allocation]) op.erase();
}

export const chooseBufferLayouts = definePass("choose-layouts", {
  summary:
    "Puts innermost, in each temporary buffer of linalg ops, the dimension along which they run best on vectors.",
  options: { target: targetOption, explain: booleanOption("Remark on each op whose result gets another layout.") },
  run: (root, { target, explain }) => chooseLayouts(root, target, explain),
});

export const fuseLoops = definePass("fuse-loops", {
  summary:
    "Turns linalg ops on buffers into scf loops, with one nest for those that can hand each other elements or rows.",
  options: { explain: booleanOption("Remark on each op that joins the loops of a later one.") },
  run(root, { explain }) {
    const blocks = new Set<Block>();
    root.walk((op) => void (op.block && linalg.Structured.isImplementedBy(op.info) && blocks.add(op.block)));
    for (const group of [...blocks].flatMap(groupsIn)) {
      const stages = group.members.map(({ stage }) => stage);
      const buffers = new Set(stages.flatMap(({ operands }) => operands.map(({ buffer }) => buffer.definingOp)));
      const note = noteAt(stages[stages.length - 1].op.loc, "that is here");
      for (const { op } of explain ? stages.slice(0, -1) : [])
        op.context.report(remark(op, "fused into the loops of a later op", note));
      emitGroup(group);
      for (const op of buffers) if (op?.info === memref.AllocOp && op.block) eraseIfUnused(op);
    }
  },
});
