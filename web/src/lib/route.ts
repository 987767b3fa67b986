/** The view lives in the address, after the #, so that a link or a reload restores it. */
import { useMemo, useSyncExternalStore } from "react";

const PAGES = ["explore", "traces", "sql", "datasets"] as const;
export type Page = (typeof PAGES)[number];

/** An empty or undefined value is left out, and a list repeats its name. */
export type Parameters = Record<string, string | string[] | undefined>;

export interface Route {
  page: Page;
  parameters: URLSearchParams;
}

function parse(hash: string): Route {
  const [, name, query] = /^#\/(\w*)\??(.*)$/.exec(hash) ?? [];
  return {
    page: PAGES.find((page) => page === name) ?? "explore",
    parameters: new URLSearchParams(query),
  };
}

export const currentRoute = (): Route => parse(location.hash);

export function link(page: Page, changes: Parameters = {}, base?: URLSearchParams): string {
  const parameters = new URLSearchParams(base);
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of [values].flat()) if (value) parameters.append(name, value);
  }
  return parameters.size ? `#/${page}?${parameters}` : `#/${page}`;
}

function go(address: string, how: "pushState" | "replaceState"): void {
  if (address === location.hash) return;
  history[how](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Changes some parameters of the present page, as a step that Back undoes unless `replace`. */
export function changeRoute(changes: Parameters, replace = false): void {
  const { page, parameters } = currentRoute();
  go(link(page, changes, parameters), replace ? "replaceState" : "pushState");
}

export function replaceRoute(page: Page): void {
  go(link(page), "replaceState");
}

function subscribe(listener: () => void): () => void {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}
