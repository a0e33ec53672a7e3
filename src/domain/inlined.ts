/**
 * Node imports this as "#inlined", and so reads the package's files from disk. A bundler gets dist/inlined.js in its
 * place, by the "module" condition in package.json. That holds the files by path, gzipped and in base 64.
 */
export const inlined: Readonly<Record<string, string>> | undefined = undefined;
