import { basename, dirname, resolve } from "node:path";
import type native from "llvm-bindings";
import type { Location, Operation } from "../../ir/index.ts";
import type { Emitter } from "./emitter.ts";

const DWARF_VERSION = 4;

/** Debug information that takes each instruction back to the line of the op it came from. */
export class LineTable {
  private readonly builder: native.DIBuilder;
  private readonly files = new Map<string, native.DIFile>();
  private readonly functionType: native.DISubroutineType;

  constructor(
    private readonly emitter: Emitter,
    module: Operation,
  ) {
    const { api } = emitter;
    this.builder = new api.DIBuilder(emitter.module);
    const file = this.fileOf(module.loc.position ?? module.regions[0].first?.first?.loc ?? module.loc);
    this.builder.createCompileUnit(api.dwarf.SourceLanguage.DW_LANG_C, file, "memref-llvm", true, "", 0);
    this.functionType = this.builder.createSubroutineType(this.builder.getOrCreateTypeArray([]));
  }

  private fileOf({ position }: Location): native.DIFile {
    const path = resolve(position?.file.name ?? "<unknown>");
    let file = this.files.get(path);
    if (!file) this.files.set(path, (file = this.builder.createFile(basename(path), dirname(path))));
    return file;
  }

  /** Describes a function, and gives what to call before each of its ops is emitted. */
  enterFunction(target: native.Function, name: string, loc: Location): (op: Operation) => void {
    const { api, builder, context } = this.emitter;
    const [file, line] = [this.fileOf(loc), loc.position?.line ?? 0];
    const isDefinition = api.DISubprogram.DISPFlags.SPFlagDefinition;
    const subprogram = this.builder.createFunction(
      file,
      name,
      name,
      file,
      line,
      this.functionType,
      line,
      0,
      isDefinition,
    );
    target.setSubprogram(subprogram);

    // A location takes its file from its scope, so an op from another file needs a scope of its own.
    const scopes = new Map<string | undefined, native.DILocalScope>([[loc.position?.file.name, subprogram]]);
    const moveTo = (location: Location): void => {
      const { position } = location;
      const fileName = (position ?? loc.position)?.file.name;
      const scope = scopes.get(fileName) ?? this.builder.createLexicalBlock(subprogram, this.fileOf(location), 0, 0);
      scopes.set(fileName, scope);
      builder.SetCurrentDebugLocation(api.DILocation.get(context, position?.line ?? 0, position?.column ?? 0, scope));
    };
    moveTo(loc);
    return (op) => moveTo(op.loc);
  }

  /** Call this once every function has been emitted. */
  finish(): void {
    const { api, module } = this.emitter;
    const { Warning } = api.Module.ModFlagBehavior;
    this.builder.finalize();
    module.addModuleFlag(Warning, "Debug Info Version", api.LLVMConstants.DEBUG_METADATA_VERSION);
    module.addModuleFlag(Warning, "Dwarf Version", DWARF_VERSION);
  }
}
