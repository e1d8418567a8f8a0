// Starts a tool from one script and V8's cache of its bytecode. Compiling the sources would take longer than a small job.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

/** Runs the tool of this name, and gives its script. V8 ignores a cache that another version of it made. */
exports.launch = (name, { useCache = true } = {}) => {
  // A plugin imports the package, so it needs the form of the tool that is made of the package's own modules.
  if (process.argv.some((word) => /^--?load-\w+-plugin/.test(word))) return void import(`../${name}.js`);
  const filename = `${__dirname}/${name}.script`;
  const cachedData = useCache ? readFileSync(`${__dirname}/${name}.cache`) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  script.runInThisContext()(require, filename);
  return script;
};
