// Ties the panes together: an edit starts a run, and a cursor in one pane marks the others.
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { keymap, lineNumbers } from "@codemirror/view";
import type { Job, Message, PageData, Progress, Sample, Step } from "../protocol.ts";
import { byId } from "./dom.ts";
import { type Cursor, Editor } from "./editor.ts";
import { LANGUAGES } from "./languages.ts";
import { MemRefPane } from "./memref-pane.ts";
import { showMessages } from "./messages.ts";
import { OutputPane, type OutputSelection } from "./output-pane.ts";
import { StepList } from "./step-list.ts";
import { type Draft, Stored } from "./stored.ts";
import { Service } from "./workers.ts";

/** In milliseconds: from a keystroke to a run, and from a run's start to the first sight of its steps. */
const PAUSE = { typing: 300, running: 500 };

/** What a run has told so far. */
interface Run {
  readonly job: Job;
  readonly start: number;
  readonly steps: Step[];
  messages: readonly Message[];
}

/** The whole page. */
export class Explorer {
  readonly #editors = {
    source: new Editor(byId("source", HTMLElement), "Source", {
      onEdit: () => this.#edited(),
      onMove: (cursor) => this.#selectInSource(cursor),
    }),
    passes: new Editor(byId("passes", HTMLElement), "Passes", { onEdit: () => this.#edited() }),
  };
  readonly #stepList = new StepList((index) => this.#output.show(this.#steps, index));
  readonly #presets = byId("presets", HTMLSelectElement);
  readonly #stop = byId("stop", HTMLButtonElement);
  readonly #reset = byId("reset", HTMLButtonElement);
  readonly #compiler: Service<"run">;
  readonly #output: OutputPane;
  readonly #memrefs: MemRefPane;
  #sample!: Sample;
  #draft!: Stored<Draft>;
  #steps: readonly Step[] = [];
  #owners: Int32Array = new Int32Array();
  #timer: number | undefined;

  constructor({ samples, presets, worker }: PageData) {
    const script = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
    const onCrash = (message: string): void => this.#tell(`The compiler failed: ${message}`);
    this.#compiler = new Service("run", script, onCrash, ({ kind }) => kind === "finished");
    this.#output = new OutputPane(new Service("diff", script, onCrash), (selection) => this.#selectInOutput(selection));
    this.#memrefs = new MemRefPane(new Service("views", script, onCrash));

    this.#presets.append(new Option("Custom", ""), ...Object.entries(presets).map((entry) => new Option(...entry)));
    this.#presets.onchange = () => this.#presets.value && this.#editors.passes.replace(this.#presets.value);
    this.#reset.onclick = () => {
      for (const name of ["source", "passes"] as const) this.#editors[name].replace(this.#sample[name]);
    };
    this.#stop.onclick = () => {
      this.#compiler.cancel();
      this.#tell("Stopped");
    };

    const [files, lastOpen] = [byId("samples", HTMLSelectElement), new Stored<number>("open", ...samples)];
    files.append(...samples.map(({ title }) => new Option(title)));
    files.selectedIndex = lastOpen.get() ?? 0;
    files.onchange = () => {
      lastOpen.set(files.selectedIndex);
      this.#open(samples[files.selectedIndex]);
    };
    this.#open(samples[files.selectedIndex]);
  }

  get #job(): Job {
    const { name, target, allowsUnregisteredDialects } = this.#sample;
    const { source, passes } = this.#editors;
    return { name, target, allowsUnregisteredDialects, source: source.text, passes: passes.text };
  }

  #isAsGiven({ source, passes }: Draft): boolean {
    return source === this.#sample.source && passes === this.#sample.passes;
  }

  #tell(status: string, { isRunning = false } = {}): void {
    byId("status", HTMLOutputElement).value = status;
    this.#stop.hidden = !isRunning;
  }

  #open(sample: Sample): void {
    [this.#sample, this.#draft] = [sample, new Stored("draft", sample)];
    const { source, passes } = this.#draft.get() ?? sample;
    document.title = `${sample.name} · memref-explore`;
    this.#editors.source.open(source, LANGUAGES.mlir, lineNumbers(), lintGutter(), keymap.of(lintKeymap));
    this.#editors.passes.open(passes, LANGUAGES.passes);
    this.#stepList.reset();
    this.#output.link(0);
    this.#start();
  }

  #edited(): void {
    const { source, passes } = this.#job;
    const isKept = this.#draft.set(this.#isAsGiven({ source, passes }) ? undefined : { source, passes });
    byId("source-title", HTMLElement).textContent = isKept ? "Source" : "Source (this browser cannot keep your edits)";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#start(), PAUSE.typing);
  }

  #start(): void {
    const job = this.#job;
    const run: Run = { job, start: performance.now(), steps: [], messages: [] };
    this.#reset.disabled = this.#isAsGiven(job);
    this.#presets.selectedIndex = Math.max(
      0,
      [...this.#presets.options].findIndex(({ value }) => value === job.passes),
    );
    this.#tell("Reading…", { isRunning: true });
    this.#compiler.ask(job, (progress) => this.#hear(run, progress));
  }

  #hear(run: Run, progress: Progress): void {
    switch (progress.kind) {
      case "parsed": {
        this.#owners = progress.owners;
        const { offset } = this.#editors.source.cursor;
        this.#memrefs.ask(
          { ...this.#queryBase, text: run.job.source, offset: offset || undefined },
          { replaces: true },
        );
        break;
      }
      case "starting":
        this.#tell(`Running ${progress.name}…`, { isRunning: true });
        break;
      case "messages":
        run.messages = run.messages.concat(progress.messages);
        break;
      case "step":
        run.steps.push(progress.step);
        if (performance.now() - run.start > PAUSE.running) this.#showSteps(run.steps);
        break;
      case "finished":
        this.#finish(run, progress.failedStep);
    }
  }

  #finish({ job, steps, messages }: Run, failedStep: string | undefined): void {
    const { nativeSteps, whyNoNativeSteps } = this.#sample;
    const isAsGiven = this.#isAsGiven(job);
    // While the source cannot be read, the steps of the last one that could stay.
    if (steps.length > 0) this.#showSteps(isAsGiven ? [...steps, ...nativeSteps] : steps);
    showMessages(messages, this.#editors);
    byId("steps-note", HTMLElement).textContent = whyNoNativeSteps
      ? `No LLVM IR or assembly: ${whyNoNativeSteps}`
      : isAsGiven
        ? ""
        : "LLVM IR and assembly are only for the file as it was given.";
    const milliseconds = steps.reduce((sum, step) => sum + step.milliseconds, 0);
    if (failedStep) this.#tell(`${failedStep} failed`);
    else if (messages.some(({ severity }) => severity === "error")) this.#tell("There is an error");
    else this.#tell(`${steps.length - 1} passes for ${job.target.name}, in ${Math.round(milliseconds)} ms`);
  }

  #showSteps(steps: readonly Step[]): void {
    this.#steps = steps;
    this.#stepList.show(steps);
  }

  get #queryBase(): Pick<Job, "target" | "allowsUnregisteredDialects"> {
    return { target: this.#sample.target, allowsUnregisteredDialects: this.#sample.allowsUnregisteredDialects };
  }

  #selectInSource({ line, offset }: Cursor): void {
    const owner = this.#owners[line] ?? 0;
    this.#editors.source.styleLines((each) => (each === owner ? "linked" : ""));
    this.#output.link(owner, { stays: owner === 0 });
    this.#memrefs.ask({ ...this.#queryBase, text: this.#editors.source.text, offset });
  }

  #selectInOutput({ sourceLines, place }: OutputSelection): void {
    this.#editors.source.styleLines((line) => (sourceLines.includes(line) ? "linked" : ""));
    if (sourceLines.length > 0) this.#editors.source.reveal(sourceLines[0]);
    if (place) this.#memrefs.ask({ ...this.#queryBase, ...place });
  }
}
