// The `load` of a shipped folder.
import { NativeError } from "../fault.ts";
import type { Environment } from "../instance.ts";
import type { LoadedCode } from "../loaded-code.ts";
import { type LoadedModule, loadModule } from "../loaded-module.ts";
import { wasmCode } from "../wasm/code.ts";
import { Folder } from "./folder.ts";
import { loadNative, Unfit } from "./native.ts";
import { type Build, SHIPMENT_VERSION, type Shipment } from "./shipment.ts";

/** What an application tells `load`. src/driver/ship/declarations.ts documents these. */
export interface LoadOptions extends Pick<Environment, "imports"> {
  readonly folder?: string | URL;
  readonly target?: Build["target"];
}

/** Loaded code, and which of the folder's builds it is. */
export interface ShippedModule extends LoadedModule, Disposable {
  readonly target: Build["target"];
  readonly cpu: string | undefined;
}

function buildsFor({ version, builds }: Shipment, target: string | undefined): readonly Build[] {
  if (version !== SHIPMENT_VERSION)
    throw new NativeError(`the folder has a manifest of version ${version}, not ${SHIPMENT_VERSION}`);
  const chosen = builds.filter((build) => build.target === (target ?? build.target));
  if (chosen.length > 0) return chosen;
  const held = new Set(builds.map((build) => build.target));
  throw new NativeError(`there is no code for the target '${target}', only for ${[...held].join(" and ")}`);
}

async function loadCode(build: Build, folder: Folder): Promise<LoadedCode> {
  return build.target === "native" ? loadNative(build, folder) : wasmCode(await folder.read(build.code));
}

/** Loads the best build that can run here. `script` is the path or URL of the script that the shipment is in. */
export async function loadShipment(
  shipment: Shipment,
  script: string | undefined,
  options: LoadOptions & Environment,
): Promise<ShippedModule> {
  const builds = buildsFor(shipment, options.target);
  const folder = await Folder.at(options.folder, script);
  const reasons = new Set<string>();
  for (const build of builds) {
    const code = await loadCode(build, folder).catch((error: unknown) => {
      if (!(error instanceof Unfit)) throw error;
      reasons.add(`\n  ${error.message}`);
    });
    if (!code) continue;
    const module = loadModule(shipment.manifests[build.manifest], code, options);
    const cpu = build.target === "native" ? build.cpu : undefined;
    return { ...module, target: build.target, cpu, [Symbol.dispose]: module.dispose };
  }
  const advice = options.target
    ? ""
    : "\nCompile it with a --cpu that fits, or add --target=wasm32, which runs anywhere";
  throw new NativeError(`none of the compiled code can run here:${[...reasons].join("")}${advice}`);
}
