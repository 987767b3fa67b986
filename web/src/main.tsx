import "./theme.css";
import "./controls.css";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";

import { App } from "./App";
import { isPassing } from "./lib/api";
import { prefetchCatalog } from "./lib/catalog";
import { currentRoute, replaceRoute } from "./lib/route";
import { apiKey } from "./lib/stored";

const queries = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) => failures < 2 && isPassing(error),
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      networkMode: "always",
      gcTime: 60_000,
    },
    mutations: { networkMode: "always" },
  },
});

/** Signs in from a link of `gobble console`, and takes the key out of the address. */
function takeKeyFromLink(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key && location.hash.startsWith("#key=")) {
    replaceRoute("explore");
    apiKey.set(key);
  }
}

apiKey.subscribe(() => queries.clear());
addEventListener("hashchange", takeKeyFromLink);
takeKeyFromLink();
if (apiKey.get()) prefetchCatalog(queries, currentRoute().parameters.get("dataset"));

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
