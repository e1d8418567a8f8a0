// The process in which `compile` does its work. It is no command for users.
import "../src/driver/head-start.ts";
import { readFileSync } from "node:fs";
import { rehearse, serve } from "../src/driver/helper-service.ts";
import { tuneEngineFor } from "./cli/engine.ts";

const [, , sample] = process.argv;
void (sample === undefined ? serve(tuneEngineFor) : rehearse(readFileSync(sample)));
