import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../../dist/dashboard",
    emptyOutDir: true,
    // The server's content security policy allows no data: URL.
    assetsInlineLimit: 0,
    license: { fileName: "LICENSES.md" },
  },
});
