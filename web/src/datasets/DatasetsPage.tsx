import "./datasets.css";

import { useQuery } from "@tanstack/react-query";
import { KeyRound, Search } from "lucide-react";
import type { ReactNode } from "react";

import { query } from "../lib/api";
import { useSession } from "../lib/catalog";
import { counted, formatBytes, formatCount, formatShort } from "../lib/format";
import { link, useRoute } from "../lib/route";
import { lastDataset } from "../lib/stored";
import { Await, Empty, Failure, NoDatasets } from "../parts/notices";
import { Advice } from "./Advice";
import { FieldTable } from "./FieldTable";
import { Retention } from "./Retention";
import { Segments } from "./Segments";

interface Sizes {
  name: string;
  events: number;
  hotEvents: number;
  hotBytes: number;
  segments: number;
  bytes: number;
  synopsisBytes: number;
  sealedEvents: number;
  retention: string;
  problem: string | null;
}

function Figures({ sizes }: { sizes: Sizes }): ReactNode {
  const stored = sizes.bytes + sizes.synopsisBytes;
  const figures = {
    Events: formatCount(sizes.events),
    "Not yet sealed": formatCount(sizes.hotEvents),
    Segments: formatCount(sizes.segments),
    Parquet: formatBytes(sizes.bytes),
    Synopses: formatBytes(sizes.synopsisBytes),
    "Per event": sizes.sealedEvents ? formatBytes(stored / sizes.sealedEvents) : "–",
  };
  return (
    <dl className="figures">
      {Object.entries(figures).map(([label, figure]) => (
        <div key={label} className="card">
          <dt>{label}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function Details({ sizes }: { sizes: Sizes }): ReactNode {
  const { name } = sizes;
  return (
    <div className="scrolls sheet">
      <header className="bar">
        <h1>{name}</h1>
        <a className="button" href={link("explore", { dataset: name })}>
          <Search /> Explore
        </a>
      </header>
      {sizes.problem && <Failure error={new Error(sizes.problem)} />}
      <Figures sizes={sizes} />
      <div className="side-by-side">
        <Segments dataset={name} />
        <Retention dataset={name} retention={sizes.retention} />
      </div>
      <Advice dataset={name} />
      <FieldTable dataset={name} />
    </div>
  );
}

function Datasets({ all }: { all: Sizes[] }): ReactNode {
  const wanted = useRoute().parameters.get("dataset") ?? lastDataset.get();
  const chosen = all.find(({ name }) => name === wanted) ?? all[0];
  if (!chosen) return <NoDatasets />;

  return (
    <div className="panes datasets">
      <nav className="scrolls" aria-label="Datasets">
        {all.map(({ name, events, hotBytes, bytes, synopsisBytes }) => (
          <a
            key={name}
            href={link("datasets", { dataset: name })}
            aria-current={name === chosen.name}
          >
            <b>{name}</b>
            <small>
              {counted(events, "event", formatShort)} ·{" "}
              {formatBytes(hotBytes + bytes + synopsisBytes)}
            </small>
          </a>
        ))}
      </nav>
      <Details key={chosen.name} sizes={chosen} />
    </div>
  );
}

export function DatasetsPage(): ReactNode {
  const isAdmin = useSession().data?.isAdmin;
  const sizes = useQuery({
    queryKey: ["storage", "sizes"],
    queryFn: () =>
      query<Sizes>(
        `SELECT dataset AS name, row_count AS events, hot_rows AS "hotEvents", segments, bytes,
                synopsis_bytes AS "synopsisBytes", sealed_rows AS "sealedEvents",
                hot_bytes AS "hotBytes", policy ->> 'retention' AS retention,
                coalesce(seal_error, compaction_error, journal_error) AS problem
         FROM gobble.datasets ORDER BY dataset`,
      ),
    enabled: isAdmin,
    refetchInterval: 10_000,
  });

  if (isAdmin) return <Await result={sizes}>{(all) => <Datasets all={all} />}</Await>;
  return (
    <Empty icon={KeyRound} title="This key only reads events">
      <p>
        Storage, retention and advice need a key with the scope <code>admin</code>, such as the one
        in the link that <code>gobble console</code> prints.
      </p>
    </Empty>
  );
}
