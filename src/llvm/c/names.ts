// Any text can name a function, so none of it reaches C except through these.

/** Whether C can spell the name as it is. */
export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** Spells each byte that an identifier cannot have as `_` and two hex digits: `a.b` is `a_2Eb`. */
export function escapeIdentifier(name: string): string {
  const spell = (byte: number): string => `_${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  return name.replace(/\W/gu, (character) => Array.from(Buffer.from(character), spell).join(""));
}

/** A comment of one line, which nothing in the text can end, continue or nest. */
export function comment(text: string): string {
  const spell = (character: string): string => escapeIdentifier(character).replaceAll("_", "\\");
  return `/* ${text.replace(/[^ -~]|(?<=\*)\/|\/(?=\*)|(?<=\?)\?/gu, spell)} */`;
}

/** The words of C23, C++26 and GNU's dialects of both, and `defined`, which `#undef` refuses. */
const KEYWORDS = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield compl
  concept const const_cast consteval constexpr constinit continue contract_assert decltype default defined delete do
  double dynamic_cast else enum explicit export extern false final float for friend goto if inline int long mutable
  namespace new noexcept not not_eq nullptr operator or or_eq override private protected public register
  reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch template
  this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void
  volatile while xor xor_eq`.split(/\s+/),
);

/** A parameter with such a name could hide a type from the parameters after it. */
const TYPE_NAME = /^memref_(\d+d_|unranked)|_t$/;

function isReservedInC(name: string): boolean {
  return KEYWORDS.has(name) || TYPE_NAME.test(name);
}

/** The nearest name that a parameter can have, if any. Names that start with `_` are the compiler's. */
function parameterStem(name: string, isReserved: (name: string) => boolean): string | undefined {
  const stem = name.replace(/[\W_]+/g, "_").replace(/^_/, "");
  if (!isIdentifier(stem)) return undefined;
  return isReserved(stem) ? `${stem}_` : stem;
}

/** Distinct names for a function's parameters, as near to these as the language allows. One that is fit stays as it is. */
export function parameterNames(wanted: readonly (string | undefined)[], isReserved = isReservedInC): string[] {
  const stems = wanted.map((name, i) => parameterStem(name ?? "", isReserved) ?? `arg${i}`);
  const owners = new Map<string, number>();
  for (const [i, stem] of stems.entries()) if (stem === wanted[i] && !owners.has(stem)) owners.set(stem, i);
  return stems.map((stem, i) => {
    let name = stem;
    while ((owners.get(name) ?? i) !== i) name += i;
    owners.set(name, i);
    return name;
  });
}
