// What a shipped folder's index.mjs exports. The build bundles it, and files.ts adds the shipment.
import { type LoadOptions, loadShipment, type ShippedModule } from "../../host/shipped/load.ts";
import type { Shipment } from "../../host/shipped/shipment.ts";
import { programFault } from "../native-errors.ts";

export { NativeError, NativeFault, ProgramFault } from "../native-errors.ts";

declare const SHIPMENT: Shipment;

/** A bundler may have made CommonJS of this module, or a plain script. Inside a `try`, esbuild does not warn of that. */
function thisScript(): string | undefined {
  try {
    return import.meta.url ?? __filename;
  } catch {
    return undefined;
  }
}

/** Loads the best of the folder's builds that can run here. */
export function load(options: LoadOptions = {}): Promise<ShippedModule> {
  return loadShipment(SHIPMENT, thisScript(), { ...options, faultError: programFault });
}
