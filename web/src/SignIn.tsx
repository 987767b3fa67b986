import { useState, type ReactNode } from "react";

import { apiKey } from "./lib/stored";
import { Failure } from "./parts/notices";

export function SignIn({ refusal }: { refusal?: Error | null }): ReactNode {
  const [key, setKey] = useState("");

  return (
    <main className="sign-in">
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          apiKey.set(key.trim());
        }}
      >
        <img src="console/icon.svg" alt="" />
        <h1>Sign in to PolyGobble</h1>
        <label>
          API key
          <input
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            pattern="\s*[!-~]+\s*"
            placeholder="gbk_…"
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
        </label>
        {refusal && <Failure error={refusal} />}
        <button className="primary">Sign in</button>
        <p className="muted">
          <code>gobble console</code> prints a link that signs in. For a key that can only read, run{" "}
          <code>gobble key create --scope read</code>.
        </p>
      </form>
    </main>
  );
}
