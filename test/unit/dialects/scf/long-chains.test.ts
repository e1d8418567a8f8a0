// Canonicalization takes these chains whole, or leaves them to shrink from one end. It must still finish the job.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Context, parseModule, print, standardDialects, verify } from "../../../../src/core.ts";
import { canonicalize } from "../../../../src/passes/simplify/canonicalize.ts";

const LENGTH = 150;
const repeated = (link) => Array.from({ length: LENGTH }, (_, i) => link(i)).join("\n");
const use = (value) => `func.call @use(${value}) : (index) -> ()`;

function canonical(body, topDown) {
  const source = `func.func private @use(index)\nfunc.func @f(%x0: index, %c: i1) {\n${body}\nreturn\n}`;
  const module = parseModule(new Context({ dialects: standardDialects }), source);
  canonicalize({ topDown, testConvergence: true }).run(module);
  verify(module);
  return print(module);
}

for (const topDown of [true, false]) {
  const order = topDown ? "from the top" : "from the bottom";

  test(`blocks in a row become one, ${order}`, () => {
    const block = (i) => `^b${i}(%y${i}: index):\n${use(`%y${i}`)}\ncf.br ${i ? `^b${i - 1}(%y${i} : index)` : "^end"}`;
    const text = canonical(`cf.br ^b${LENGTH - 1}(%x0 : index)\n${repeated(block)}\n^end:`, topDown);
    assert.doesNotMatch(text, /cf\./);
    assert.equal(text.match(/call @use\(%arg0\)/g).length, LENGTH);
  });

  test(`neighbours on one condition become one, ${order}`, () => {
    const branch = (i) =>
      `%x${i + 1} = scf.if %c -> index { %y = arith.divui %x0, %x${i} : index\nscf.yield %y : index } else { ${use(`%x${i}`)}\nscf.yield %x0 : index }`;
    const text = canonical(`${repeated(branch)}\n${use(`%x${LENGTH}`)}`, topDown);
    assert.equal(text.match(/scf\.if/g).length, 1);
    assert.equal(text.match(/call @use\(%arg0\)/g).length, LENGTH);
  });

  test(`a chain of affine values is composed, ${order}`, () => {
    const apply = (i) => `%y${i + 1} = affine.apply affine_map<(d) -> (d + 2)>(%y${i})`;
    const text = canonical(`affine.for %y0 = 0 to %x0 {\n${repeated(apply)}\n${use(`%y${LENGTH}`)}\n}`, topDown);
    assert.match(text, new RegExp(`d0 \\+ ${2 * LENGTH}`));
    assert.equal(text.match(/affine\.apply/g).length, 1);
  });
}
