import type { VNode } from "preact";
import { useState } from "preact/hooks";
import logo from "../logo.svg";
import { Problem } from "../parts/states.js";
import { setToken, wasRefused } from "../state/token.js";

const REFUSED = new Error("The server refused that token. Unless it is given one, it makes a new one at each start.");

export function TokenForm(): VNode {
  const [typed, setTyped] = useState("");
  function submit(event: Event): void {
    event.preventDefault();
    setToken(typed.trim());
  }
  return (
    <main class="gate">
      <form class="card" onSubmit={submit}>
        <img src={logo} alt="" />
        <h1>Open your memory</h1>
        <p>
          Follow the link that <code>eventmem serve</code> printed, or paste its token here.
        </p>
        {wasRefused.value && <Problem error={REFUSED} />}
        <input
          type="password"
          aria-label="Token"
          placeholder="Token"
          required
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Open
        </button>
      </form>
    </main>
  );
}
