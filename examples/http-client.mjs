// Call `eventmem serve` from any language. Start it, and run this, with the same EVENTMEM_TOKEN.
const { EVENTMEM_URL = "http://127.0.0.1:7411", EVENTMEM_TOKEN } = process.env;

async function call(method, body) {
  const response = await fetch(`${EVENTMEM_URL}/v1/${method}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${EVENTMEM_TOKEN}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const result = await response.json();
  if (!response.ok) throw new Error(`${result.code}: ${result.message}`);
  return result;
}

await call("add", { userId: "example", messages: "My greyhound is called Juno." });
const { context } = await call("recall", { userId: "example", query: "What is my greyhound called?" });
console.log(context);
