import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { query } from "../lib/api";
import { Failure } from "../parts/notices";

export function Retention(props: { dataset: string; retention: string }): ReactNode {
  const { dataset, retention } = props;
  const [wanted, setWanted] = useState(retention);
  const queries = useQueryClient();
  const change = useMutation({
    mutationFn: () => query("SELECT gobble.set_policy($1, $2)", [dataset, { retention: wanted }]),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["storage"] }),
  });
  const warning = `Events of ${dataset} that are older than ${wanted} will be deleted for good.`;

  return (
    <form
      className="card"
      aria-label="Retention"
      onSubmit={(event) => {
        event.preventDefault();
        if (wanted === "forever" || confirm(warning)) change.mutate();
      }}
    >
      <h2>Retention</h2>
      <p>
        Events are kept <b>{retention === "forever" ? "for ever" : `for ${retention}`}</b>.
      </p>
      <div className="bar">
        <input
          aria-label="Keep events for"
          required
          value={wanted}
          onChange={({ target }) => setWanted(target.value)}
        />
        <button disabled={wanted === retention || change.isPending}>Change</button>
      </div>
      <p className="muted">
        Such as <code>30 days</code>, <code>1 year</code> or <code>forever</code>.
      </p>
      {change.error && <Failure error={change.error} />}
    </form>
  );
}
