import "./explore.css";

import { useQueryClient } from "@tanstack/react-query";
import { ListFilter, Radio, RefreshCw } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";

import { NEWEST_FIRST } from "../events/event";
import type { FieldActions } from "../events/EventPanel";
import { withTerm } from "../events/terms";
import { useDatasets, useFields, type Dataset } from "../lib/catalog";
import { changeRoute, link, useRoute } from "../lib/route";
import { lastDataset } from "../lib/stored";
import { IconButton } from "../parts/buttons";
import { Await, Failure, Loading, NoDatasets } from "../parts/notices";
import { FieldList } from "./FieldList";
import { Histogram } from "./Histogram";
import { Results } from "./Results";
import { useScope, type Scope } from "./scope";
import { SearchBox } from "./SearchBox";
import { TimePicker } from "./TimePicker";
import { rangeParameters, readRange, type TimeRange } from "./timeRange";
import { useTail } from "./useTail";

/** How often a live tail counts its events again. */
const RECOUNT_INTERVAL = 5000;

function DatasetPicker({ chosen }: { chosen: string }): ReactNode {
  const names = useDatasets().data?.map(({ name }) => name) ?? [];
  return (
    <select
      aria-label="Dataset"
      value={chosen}
      onChange={({ target }) => changeRoute({ dataset: target.value, column: "", event: "" })}
    >
      {[...new Set([...names, chosen])].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function Statement({ scope }: { scope: Scope }): ReactNode {
  const where = scope.where === "true" ? [] : [`WHERE ${scope.where}`];
  const lines = [`SELECT * FROM ${scope.table}`, ...where, `${NEWEST_FIRST} LIMIT 100`];
  return (
    <div className="statement">
      <code aria-label="The search as SQL">{lines.slice(0, -1).join(" ")}</code>
      <a href={link("sql", { query: lines.join("\n") })}>Open in SQL</a>
    </div>
  );
}

function fieldActions(parameters: URLSearchParams): FieldActions {
  const columns = parameters.getAll("column");
  return {
    addTerm: (term) => changeRoute({ q: withTerm(parameters.get("q") ?? "", term) }),
    toggleColumn: (name) => {
      const others = columns.filter((column) => column !== name);
      changeRoute({ column: columns.includes(name) ? others : [...others, name] });
    },
  };
}

function chooseRange(range: TimeRange): void {
  changeRoute({ ...rangeParameters(range), ...(typeof range === "string" ? {} : { live: "" }) });
}

function Explore({ dataset }: { dataset: Dataset }): ReactNode {
  const { parameters } = useRoute();
  const search = parameters.get("q") ?? "";
  const range = readRange(parameters);
  const isLive = parameters.has("live");
  const actions = fieldActions(parameters);

  const queries = useQueryClient();
  const fields = useFields(dataset.name);
  const [runs, setRuns] = useState(0);
  const [showsFields, setShowsFields] = useState(false);
  const tail = useTail(dataset, search, isLive);
  const run = `${runs} ${tail.startedAt}`;
  const scope = useScope(dataset, search, range, run);
  const recount = Math.floor(tail.arrivedAt / RECOUNT_INTERVAL);
  const counted = useScope(dataset, search, range, recount ? `${run} ${recount}` : run).data;

  function refresh(): void {
    void queries.invalidateQueries({ queryKey: ["fields", dataset.name] });
    setRuns(runs + 1);
  }

  function toggleLive(): void {
    const openEnded = typeof range === "string" ? range : "15m";
    changeRoute(isLive ? { live: "" } : { live: "1", ...rangeParameters(openEnded) });
  }

  return (
    <div className="explore">
      <div className="bar toolbar">
        <DatasetPicker chosen={dataset.name} />
        <SearchBox
          search={search}
          fields={fields}
          submit={(q) => (q === search ? refresh() : changeRoute({ q, event: "" }))}
        />
        <TimePicker range={range} shown={scope.data} choose={chooseRange} />
        <button className="live" aria-pressed={isLive} onClick={toggleLive}>
          <Radio /> Live
        </button>
        <IconButton className="icon" label="Refresh" icon={RefreshCw} onClick={refresh} />
        <IconButton
          className="icon narrow-only"
          label="Show fields"
          icon={ListFilter}
          aria-pressed={showsFields}
          onClick={() => setShowsFields(!showsFields)}
        />
      </div>
      {scope.error && <Failure error={scope.error} />}
      {scope.isPending && <Loading />}
      {scope.data && (
        <>
          <Statement scope={scope.data} />
          <div className={showsFields ? "panes shows-fields" : "panes"}>
            <FieldList fields={fields} scope={counted ?? scope.data} actions={actions} />
            <Results dataset={dataset} scope={scope.data} tail={tail} actions={actions}>
              <Histogram dataset={dataset} scope={counted ?? scope.data} zoom={chooseRange} />
            </Results>
          </div>
        </>
      )}
    </div>
  );
}

function ChosenDataset({ datasets }: { datasets: Dataset[] }): ReactNode {
  const asked = useRoute().parameters.get("dataset");
  const named = (wanted: string): Dataset | undefined =>
    datasets.find(({ name }) => name === wanted);
  const dataset = asked ? named(asked) : (named(lastDataset.get()) ?? named("logs") ?? datasets[0]);

  // A link to this view must name its dataset.
  useEffect(() => {
    if (!dataset) return;
    lastDataset.set(dataset.name);
    if (!asked) changeRoute({ dataset: dataset.name }, true);
  }, [asked, dataset]);

  if (dataset) return <Explore key={dataset.name} dataset={dataset} />;
  if (!asked || datasets.length === 0) return <NoDatasets />;
  return (
    <div className="explore">
      <div className="bar toolbar">
        <DatasetPicker chosen={asked} />
      </div>
      <Failure error={new Error(`there is no dataset "${asked}" that this key can read`)} />
    </div>
  );
}

export function ExplorePage(): ReactNode {
  return (
    <Await result={useDatasets()}>{(datasets) => <ChosenDataset datasets={datasets} />}</Await>
  );
}
