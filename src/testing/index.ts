export { FakeClock } from "./fake-clock.js";
export { FakeEmbedder } from "./fake-embedder.js";
export { FakeLlm } from "./fake-llm.js";
