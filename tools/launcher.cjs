// Starts a tool from one script and V8's cache of its bytecode. Compiling the sources would take longer than a small job.
const { existsSync, readFileSync, statSync } = require("node:fs");
const { Script } = require("node:vm");

/**
 * Where this very build of Node.js keeps a tool's cache. V8's own check lets through a cache from any Node.js with the
 * same version of V8, whose patches may differ, and then crashes on it.
 */
exports.cacheFile = (name) =>
  `${__dirname}/${name}.${process.version}-${process.arch}-${statSync(process.execPath).size}.cache`;

/** Most jobs need few of the modules of Node's that a tool imports, and each takes milliseconds to load. */
const requireLazily = (name) =>
  name.startsWith("node:") ? Object.create(new Proxy({}, { get: (_, key) => require(name)[key] })) : require(name);

/** Runs the tool of this name, and gives its script. */
exports.launch = (name) => {
  // A plugin imports the package, so it needs the form of the tool that is made of the package's own modules.
  // A file of flags may name one.
  if (process.argv.some((word) => /^(--?load-\w+-plugin|@)/.test(word))) return void import(`../${name}.js`);
  const [filename, cache] = [`${__dirname}/${name}.script`, exports.cacheFile(name)];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  script.runInThisContext()(requireLazily, filename);
  return script;
};
