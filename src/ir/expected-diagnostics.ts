import { type Diagnostic, errorAt, FileLocation, type SourceFile } from "./index.ts";

interface Expectation {
  readonly severity: string;
  /** Zero for a diagnostic with no position. */
  readonly line: number;
  readonly text: string;
  readonly matches: (message: string) => boolean;
  readonly location: FileLocation;
}

const DESIGNATOR =
  /expected-(error|warning|remark|note)(-re)? *(?:@ *([-+]\d+|above|below|unknown))? *\{\{(.*)\}\}\s*$/;

/** In the `-re` form, only what stands between a further `{{` and `}}` is a regular expression. */
function toPattern(text: string): RegExp | undefined {
  const pieces = text
    .split(/\{\{(.*?)\}\}/)
    .map((piece, i) => (i % 2 ? `(?:${piece})` : piece.replace(/[^\w\s]/g, "\\$&")));
  try {
    return new RegExp(pieces.join(""));
  } catch {
    return undefined;
  }
}

function readExpectations(file: SourceFile): Expectation[] {
  const designators = file.text.split("\n").map((line) => (line.includes("expected-") ? DESIGNATOR.exec(line) : null));
  return designators.flatMap((match, index) => {
    if (!match) return [];
    const [, severity, isPattern, where = "0", text] = match;
    const step = where === "above" ? -1 : Number(where === "below");
    let target = index + (step || Number(where));
    while (step && designators[target]) target += step;
    const matches = (message: string): boolean =>
      isPattern ? (toPattern(text)?.test(message) ?? false) : message.includes(text);
    const location = new FileLocation(file, index + file.firstLine, match.index + 1);
    return [{ severity, line: where === "unknown" ? 0 : target + file.firstLine, text, matches, location }];
  });
}

/** Compares diagnostics with the `// expected-error @+1 {{text}}` comments of a file. Gives an error for each difference. */
export function checkExpectedDiagnostics(
  file: SourceFile,
  diagnostics: readonly Diagnostic[],
  options: { allowOthers?: boolean } = {},
): Diagnostic[] {
  const expectations = readExpectations(file);
  const met = new Set<Expectation>();
  const faults: Diagnostic[] = [];
  for (const { severity, location, message } of diagnostics.flatMap((diagnostic) => [
    diagnostic,
    ...diagnostic.notes,
  ])) {
    const line = location.position?.line ?? 0;
    const found = expectations.filter(
      (expected) => expected.severity === severity && expected.line === line && expected.matches(message),
    );
    for (const expected of found) met.add(expected);
    if (found.length === 0 && !options.allowOthers)
      faults.push(errorAt(location, `unexpected ${severity}: ${message}`));
  }
  const missed = expectations.filter((expected) => !met.has(expected));
  return [
    ...faults,
    ...missed.map(({ location, severity, text }) =>
      errorAt(location, `expected ${severity} "${text}" was not produced`),
    ),
  ];
}
