// The plain data that goes from the tool to the page, and between the page and its workers. Lines count from 1.
import type { Severity } from "../ir/index.ts";
import type { Target } from "../target/index.ts";

/** A text, and where it came from. */
export interface Listing {
  readonly text: string;
  /** A line for each of the text's, with the numbers of its source lines: "3,7". A thread gets a string at little cost. */
  readonly origins: string;
}

/** The program after one pass, or after one stage of a pipeline. */
export interface Step {
  readonly name: string;
  /** The pipeline that this is a stage of. */
  readonly group?: string;
  readonly language: "mlir" | "llvm" | "assembly";
  readonly milliseconds: number;
  /** The number of ops, or of instructions. */
  readonly size: number;
  /** Absent where the text is that of the step before. */
  readonly listing?: Listing;
}

/** What the compiler is asked to do. */
export interface Job {
  readonly name: string;
  readonly source: string;
  /** A pass list, as `readPassList` takes it. */
  readonly passes: string;
  readonly target: Target;
  readonly allowsUnregisteredDialects: boolean;
}

/** A file that the page can open, with what LLVM made of it. */
export interface Sample extends Job {
  readonly title: string;
  readonly nativeSteps: readonly Step[];
  /** Why there are none. */
  readonly whyNoNativeSteps?: string;
}

/** All that the tool puts into a page. */
export interface PageData {
  readonly samples: readonly Sample[];
  /** Pass lists to start from, by their titles. */
  readonly presets: Readonly<Record<string, string>>;
  /** The workers' script. */
  readonly worker: string;
}

/** A diagnostic, at a place in one of the two editors. */
export interface Message {
  readonly severity: Severity;
  readonly text: string;
  readonly editor: "source" | "passes";
  /** 0 where there is no place. */
  readonly line: number;
  readonly column: number;
}

/** What the compiler tells as it runs. */
export type Progress =
  /** For each source line, the line of the innermost op that covers it, or 0. */
  | { readonly kind: "parsed"; readonly owners: Int32Array }
  | { readonly kind: "starting"; readonly name: string }
  | { readonly kind: "step"; readonly step: Step }
  | { readonly kind: "finished"; readonly failedStep?: string }
  | { readonly kind: "messages"; readonly messages: readonly Message[] };

/** For each line of a diff, its numbers in the two texts. It has 0 for a text that lacks it. */
export interface Diff {
  readonly before: Int32Array;
  readonly after: Int32Array;
}

/** A memref's descriptor and its buffer, in elements from the aligned pointer. */
export interface Descriptor {
  readonly offset: number;
  readonly sizes: readonly number[];
  readonly strides: readonly number[];
}

/** One memref in a chain of views. */
export interface View extends Descriptor {
  readonly name: string;
  readonly type: string;
  /** The op that gives it, or "argument". */
  readonly maker: string;
  /** What the two pointers hold, in words. */
  readonly allocated: string;
  readonly aligned: string;
  readonly elementSize: number;
  /** The positions of the buffer's first element and of the one past its last, from the aligned pointer. */
  readonly start: number;
  readonly end: number;
  /** What is wrong with this view, for the numbers that were given. */
  readonly fault?: string;
}

/** A number that is known only at run time, and so is the user's to give. */
export interface Unknown {
  readonly key: string;
  readonly label: string;
  readonly value: number;
}

/** Which memref to look at. */
export interface ViewQuery extends Pick<Job, "target" | "allowsUnregisteredDialects"> {
  readonly text: string;
  /** A place in the text. Without one, the view that has most to show is taken. */
  readonly offset?: number;
  /** Values for unknowns, by their keys. */
  readonly given: Readonly<Record<string, number>>;
}

/** A memref, after the views that lead to it from its buffer. */
export interface ViewChain {
  /** Where the memref is named in the text. */
  readonly offset: number;
  readonly views: readonly View[];
  readonly unknowns: readonly Unknown[];
  /** Why the chain stops short of the memref. */
  readonly obstacle?: string;
}

/** What a worker can be asked, and what it sends back: several times for `run`, and otherwise once. */
export interface Services {
  run: { request: Job; reply: Progress };
  diff: { request: { readonly before: string; readonly after: string }; reply: Diff };
  views: { request: ViewQuery; reply: ViewChain | undefined };
}

/** A message to a worker. */
export type Request<Name extends keyof Services = keyof Services> = {
  [Each in Name]: { readonly service: Each; readonly request: Services[Each]["request"] };
}[Name];
