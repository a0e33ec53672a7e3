// Replaces the compiled command with a bundle of the same code. Node takes longer to find and read some 400 modules
// than a recall takes. What is imported on demand stays in files of its own, and the library is left as it is.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "vite";

const FOLDER = "dist/src/cli";

/** Code that looks for files beside itself must do so from where its compiled module lies. */
const keepModuleUrls = {
  name: "keep-module-urls",
  transform(code, id) {
    if (!id.endsWith(".ts") || !code.includes("import.meta.url")) return undefined;
    const compiled = relative("src/cli", id).replaceAll("\\", "/").replace(/ts$/, "js");
    return code.replaceAll("import.meta.url", `new URL(${JSON.stringify(compiled)}, import.meta.url).href`);
  },
};

// The names of the files change with the code, and old ones would be packed too.
for (const file of readdirSync(FOLDER)) if (file.startsWith("bundled-")) rmSync(join(FOLDER, file));

const { output } = await build({
  configFile: false,
  logLevel: "warn",
  publicDir: false,
  plugins: [keepModuleUrls],
  // The packages that every command loads, each with all that it imports. The others are loaded from node_modules.
  ssr: {
    // Without "module", which would put the package's data files into the bundle.
    resolve: { conditions: ["node", "production"] },
    noExternal: [/^(zod|commander|date-fns|@date-fns\/tz|p-queue|p-timeout|eventemitter3|porter2|gpt-tokenizer)\b/],
  },
  build: {
    ssr: "src/cli/main.ts",
    target: "node20",
    outDir: FOLDER,
    emptyOutDir: false,
    license: { fileName: "BUNDLED-LICENSES.md" },
    rolldownOptions: { output: { entryFileNames: "main.js", chunkFileNames: "bundled-[name].js" } },
  },
});

// A bundled package's own dependency would be looked for from here, where only npm's hoisting might put it.
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const undeclared = output
  .flatMap(({ imports = [], dynamicImports = [] }) => [...imports, ...dynamicImports])
  .filter(
    (name) => !/^(node:|#|bundled-|main\.js$)/.test(name) && !(name.match(/^(@[^/]+\/)?[^/]+/)[0] in dependencies),
  );
if (undeclared.length > 0) throw new Error(`The command imports ${undeclared}. Add them to noExternal.`);
