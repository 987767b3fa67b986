/** What the browser remembers between visits. All tabs share it. */
import { useSyncExternalStore } from "react";

export interface Stored {
  get: () => string;
  set: (value: string) => void;
  subscribe: (listener: () => void) => () => void;
}

function stored(name: string, fallback = ""): Stored {
  const item = `gobble.${name}`;
  const listeners = new Set<() => void>();
  const notify = (): void => listeners.forEach((listener) => listener());
  addEventListener("storage", (event) => event.key === item && notify());

  return {
    get: () => localStorage.getItem(item) ?? fallback,
    set: (value) => {
      localStorage.setItem(item, value);
      notify();
    },
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const apiKey = stored("key");
export const lastDataset = stored("dataset");
export const timeZone = stored("zone", "local");
export const theme = stored(
  "theme",
  matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
);

export function useStored(value: Stored): string {
  return useSyncExternalStore(value.subscribe, value.get);
}
