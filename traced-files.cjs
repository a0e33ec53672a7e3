// Never run. Next.js's standalone output, like Vercel's builds, holds only the files that it finds named in the code.
// This names those that eventmem opens by path. Each has its own statement, as webpack's tracer misses those in a list.
const path = require("node:path");

exports.manifest = path.join(__dirname, "package.json");
exports.data = path.join(__dirname, "data");
exports.prompts = path.join(__dirname, "prompts");
exports.vocabulary = path.join(__dirname, "dist/o200k.bin");
exports.indexCode = path.join(__dirname, "dist/index-code.txt");

// The program that runs the local models, and so all that it imports.
exports.models = require.resolve("./dist/src/adapters/models/local/inference-process.js");
// The shared library that ONNX Runtime's addon is linked to.
exports.runtime = path.join(
  path.dirname(require.resolve("onnxruntime-node/package.json")),
  `bin/napi-v3/${process.platform}/${process.arch}`,
);
