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
  let divisor = 0;
  constraint.terms.forEach((coefficient) => void (divisor = divisor === 1 ? 1 : gcd(coefficient, divisor)));
  if (divisor <= 1) return constraint;
  const terms = [...constraint.terms].map(([variable, coefficient]) => [variable, coefficient / divisor] as const);
  return new Linear(Math.floor(constraint.constant / divisor), new Map(terms));
}

/** Adds a constraint to a normal system, unless it always holds or one that differs only by a constant is stronger. */
function addTo(system: Linear[], loose: Linear): void {
  const constraint = tighten(loose);
  if (constraint.isConstant && constraint.constant >= 0) return;
  const twin = system.findIndex((other) => other.isParallelTo(constraint));
  if (twin < 0) system.push(constraint);
  else if (constraint.constant < system[twin].constant) system[twin] = constraint;
}

/** Drops the constraints that always hold, and all but the strongest of those that differ only by a constant. */
export function normalize(constraints: Constraints): Linear[] {
  const system: Linear[] = [];
  for (const constraint of constraints) addTo(system, constraint);
  return system;
}

/** What the bounds on `variable` say about the other variables. */
function combineBounds(constraints: Constraints, variable: Value): Linear[] {
  const lower = constraints.filter((constraint) => constraint.coefficient(variable) > 0);
  const upper = constraints.filter((constraint) => constraint.coefficient(variable) < 0);
  const combine = (low: Linear, high: Linear): Linear =>
    low.times(-high.coefficient(variable)).plus(high, low.coefficient(variable));
  return lower.flatMap((low) => upper.map((high) => combine(low, high))).filter((sum) => sum.isExact);
}

/** What the constraints say about the other variables. It is exact when `variable` has only coefficients of 1 and -1. */
export function eliminate(constraints: Constraints, variable: Value): Linear[] {
  return normalize([
    ...constraints.filter(({ terms }) => !terms.has(variable)),
    ...combineBounds(constraints, variable),
  ]);
}

/** For each variable with bounds on both sides, the number of constraints that its elimination makes. */
function eliminationCosts(constraints: Constraints): Map<Value, number> {
  const [lower, upper] = [new Map<Value, number>(), new Map<Value, number>()];
  const count = (coefficient: number, variable: Value): void => {
    const side = coefficient > 0 ? lower : upper;
    side.set(variable, (side.get(variable) ?? 0) + 1);
  };
  for (const { terms } of constraints) terms.forEach(count);
  const costs = new Map<Value, number>();
  lower.forEach(
    (bounds, variable) => void (upper.has(variable) && costs.set(variable, bounds * (upper.get(variable) ?? 0))),
  );
  return costs;
}

/** A normal system with a variable fewer, which has a solution if this one has. */
function reduce(system: Constraints): Linear[] {
  const costs = eliminationCosts(system);
  // A variable that is bounded on one side only can always meet its constraints.
  const binding = system.filter(({ terms }) => {
    for (const variable of terms.keys()) if (!costs.has(variable)) return false;
    return true;
  });
  if (binding.length < system.length) return binding;
  const [cheapest] = [...costs].reduce((best, each) => (each[1] < best[1] ? each : best));
  const rest = system.filter(({ terms }) => !terms.has(cheapest));
  for (const constraint of combineBounds(system, cheapest)) addTo(rest, constraint);
  return rest;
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
    if (system.length === 0 || system.length > MOST_CONSTRAINTS) return false;
    system = reduce(system);
  }
  return true;
}

/** Whether we can prove that `consequence >= 0` wherever the constraints hold. */
export function implies(constraints: Constraints, consequence: Linear): boolean {
  return isInfeasible([...constraints, consequence.times(-1).minus(1)]);
}
