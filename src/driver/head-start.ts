// A tool that generates code imports this first. LLVM then loads on another core, while this one sets up the dialects.
import { startLoadingLibLLVM } from "../llvm/library.ts";

void startLoadingLibLLVM();
