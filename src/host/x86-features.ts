// The extensions of x86-64, by LLVM's names. Shipped code may use only those that its loader can ask a CPU about.

/** The questions that native/runtime/node-shipping.c puts to the CPU. */
export interface X86Cpu {
  cpuid(leaf: number, subleaf: number, register: number): number;
  savedRegisters(): number;
}

const [EAX, EBX, ECX, EDX] = [0, 1, 2, 3];

/** Each word of CPUID, with its features' bits. */
const WORDS: readonly (readonly [Parameters<X86Cpu["cpuid"]>, Record<string, number>])[] = [
  [[1, 0, ECX], { sse3: 0, pclmul: 1, ssse3: 9, fma: 12, cx16: 13, "sse4.1": 19, "sse4.2": 20, crc32: 20 }],
  [[1, 0, ECX], { movbe: 22, popcnt: 23, aes: 25, avx: 28, f16c: 29 }],
  [[7, 0, EBX], { bmi: 3, avx2: 5, bmi2: 8, adx: 19, sha: 29 }],
  [[7, 0, EBX], { avx512f: 16, avx512dq: 17, avx512ifma: 21, avx512cd: 28, avx512bw: 30, avx512vl: 31 }],
  [[7, 0, ECX], { gfni: 8, vaes: 9, vpclmulqdq: 10 }],
  [[7, 0, ECX], { avx512vbmi: 1, avx512vbmi2: 6, avx512vnni: 11, avx512bitalg: 12, avx512vpopcntdq: 14 }],
  [[7, 0, EDX], { avx512fp16: 23 }],
  [[7, 1, EAX], { avxvnni: 4, avxifma: 23 }],
  [[7, 1, EDX], { avxvnniint8: 4, avxvnniint16: 10 }],
  [[0x80000001, 0, ECX], { sahf: 0, lzcnt: 5, sse4a: 6, prfchw: 8, xop: 11, fma4: 16, tbm: 21 }],
];

/** Each of these extends the one before it. */
const LADDER = ["sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "avx512f"];

/** For those with wider registers, the bits of XCR0 that say that the operating system saves them. */
const SAVED: Partial<Record<string, number>> = { avx: 0b110, avx512f: 0b1110_0110 };

/** The highest rung of the ladder that a feature cannot be without, or -1. */
function rungOf(feature: string): number {
  if (LADDER.includes(feature)) return LADDER.indexOf(feature);
  if (feature.startsWith("avx512")) return rungOf("avx512f");
  return /^(avx|fma|f16c|vaes|vpclmulqdq|xop)/.test(feature) ? rungOf("avx") : -1;
}

/** The features that are on after settings such as "+fma" and "-avx512f". Each brings, or takes, those on the ladder. */
export function featuresAfter(settings: readonly string[]): string[] {
  let on: string[] = [];
  for (const setting of settings) {
    const name = setting.slice(1);
    if (setting.startsWith("+")) on.push(...LADDER.slice(0, rungOf(name) + 1), name);
    else on = on.filter((each) => (LADDER.includes(name) ? rungOf(each) < rungOf(name) : each !== name));
  }
  return [...new Set(on)];
}

/** Whether `featuresOf` can tell if a CPU has this feature. */
export function isTestable(feature: string): boolean {
  return WORDS.some(([, bits]) => Object.hasOwn(bits, feature));
}

/** The features that a CPU has, and that its operating system allows. */
export function featuresOf(cpu: X86Cpu): string[] {
  const present = WORDS.flatMap(([question, bits]) => {
    const word = cpu.cpuid(...question);
    return Object.keys(bits).filter((name) => (word >>> bits[name]) & 1);
  });
  const missing = LADDER.find((name) => !present.includes(name) || (SAVED[name] ?? 0) & ~cpu.savedRegisters());
  return missing ? present.filter((name) => rungOf(name) < rungOf(missing)) : present;
}
