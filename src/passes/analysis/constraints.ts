// Systems of linear inequalities over the integers, by Fourier-Motzkin elimination.
import type { Value } from "../../ir/index.ts";
import { Linear } from "./linear.ts";

/** The integer points at which every sum is at least zero. */
export type Constraints = readonly Linear[];

/** Elimination can square the size of a system. Past this, we stop and assume the worst. */
const MOST_CONSTRAINTS = 200;

function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

/** `2i - 3 >= 0` becomes `i - 2 >= 0`, which has the same integer solutions and fewer others. */
function tighten(constraint: Linear): Linear {
  const divisor = [...constraint.terms.values()].reduce(gcd, 0);
  if (divisor <= 1) return constraint;
  const terms = [...constraint.terms].map(([variable, coefficient]) => [variable, coefficient / divisor] as const);
  return new Linear(Math.floor(constraint.constant / divisor), new Map(terms));
}

/** Drops the constraints that always hold, and all but the strongest of those that differ only by a constant. */
export function normalize(constraints: Constraints): Linear[] {
  const kept: Linear[] = [];
  for (const constraint of constraints.map(tighten)) {
    if (constraint.isConstant && constraint.constant >= 0) continue;
    const twin = kept.findIndex((other) => other.isParallelTo(constraint));
    if (twin < 0) kept.push(constraint);
    else if (constraint.constant < kept[twin].constant) kept[twin] = constraint;
  }
  return kept;
}

/** What the constraints say about the other variables. It is exact when `variable` has only coefficients of 1 and -1. */
export function eliminate(constraints: Constraints, variable: Value): Linear[] {
  const lower = constraints.filter((constraint) => constraint.coefficient(variable) > 0);
  const upper = constraints.filter((constraint) => constraint.coefficient(variable) < 0);
  const combined = lower.flatMap((low) =>
    upper.map((high) => low.times(-high.coefficient(variable)).plus(high, low.coefficient(variable))),
  );
  return normalize([
    ...constraints.filter((constraint) => !constraint.terms.has(variable)),
    ...combined.filter((sum) => sum.isExact),
  ]);
}

/** The variable whose elimination makes the fewest new constraints. */
function cheapestVariable(constraints: Constraints): Value | undefined {
  const bounds = new Map<Value, [lower: number, upper: number]>();
  for (const [variable, coefficient] of constraints.flatMap((constraint) => [...constraint.terms])) {
    const counts = bounds.get(variable) ?? [0, 0];
    counts[coefficient > 0 ? 0 : 1]++;
    bounds.set(variable, counts);
  }
  return [...bounds].sort(([, a], [, b]) => a[0] * a[1] - b[0] * b[1])[0]?.[0];
}

/** Solves one of the equations for a variable with a coefficient of 1 or -1, and substitutes it everywhere. */
function substituteEquation(constraints: Constraints, equations: Constraints): [Linear[], Linear[]] | undefined {
  for (const equation of equations) {
    const [variable, sign] = [...equation.terms].find(([, coefficient]) => Math.abs(coefficient) === 1) ?? [];
    if (!variable || !sign) continue;
    const solve = (sums: Constraints): Linear[] =>
      sums
        .map((sum) => (sum.terms.has(variable) ? sum.plus(equation, -sign * sum.coefficient(variable)) : sum))
        .filter((sum) => sum.isExact);
    return [solve(constraints), solve(equations)];
  }
  return undefined;
}

/** Whether we can prove that no integer point meets the constraints and makes all `equations` zero. */
export function isInfeasible(constraints: Constraints, equations: Constraints = []): boolean {
  for (let solved = substituteEquation(constraints, equations); solved; solved = substituteEquation(...solved)) {
    [constraints, equations] = solved;
  }
  let system = normalize([...constraints, ...equations, ...equations.map((equation) => equation.times(-1))]);
  while (!system.some((constraint) => constraint.isConstant)) {
    const variable = cheapestVariable(system);
    if (!variable || system.length > MOST_CONSTRAINTS) return false;
    system = eliminate(system, variable);
  }
  return true;
}

/** Whether we can prove that `consequence >= 0` wherever the constraints hold. */
export function implies(constraints: Constraints, consequence: Linear): boolean {
  return isInfeasible([...constraints, consequence.times(-1).minus(1)]);
}
