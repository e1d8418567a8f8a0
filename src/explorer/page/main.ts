import { byId } from "./dom.ts";
import { Explorer } from "./explorer.ts";

const packed = Uint8Array.from(atob(byId("data", HTMLScriptElement).text), (byte) => byte.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
void new Response(unpacked).json().then((data) => new Explorer(data));
