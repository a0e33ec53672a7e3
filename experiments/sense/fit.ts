// Writes the classifiers that the package ships: for words alone, and for the default embedder.
import { writeFileSync } from "node:fs";
import { packageFile } from "../../src/domain/package-file.js";
import { packVector } from "../../src/domain/vector.js";
import { fitPair } from "../../src/language/sense/fit.js";
import { shippedFile } from "../../src/language/sense/readers.js";
import { cachedModels } from "../recall/cached-models.js";

const { embedder, close } = cachedModels(process.argv[2] ?? "node_modules/.cache/recall");
const byMeaning = await fitPair(async (texts, purpose) => (await embedder.embed(texts, { purpose })).map(packVector));
writeFileSync(packageFile(shippedFile(embedder.fingerprint)), JSON.stringify(byMeaning));
writeFileSync(packageFile(shippedFile()), JSON.stringify(await fitPair(async () => [])));
await close();
