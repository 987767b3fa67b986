import "./app.css";

import { Database, GitFork, LogOut, Moon, Search, SquareTerminal, Sun } from "lucide-react";
import { lazy, Suspense, useEffect, useLayoutEffect, type ReactNode } from "react";

import { DatasetsPage } from "./datasets/DatasetsPage";
import { ExplorePage } from "./explore/ExplorePage";
import { isRefusedKey } from "./lib/api";
import { useSession } from "./lib/catalog";
import { link, useRoute, type Page } from "./lib/route";
import { apiKey, theme, timeZone, useStored } from "./lib/stored";
import { IconButton } from "./parts/buttons";
import { Failure, Guard, Loading } from "./parts/notices";
import { SignIn } from "./SignIn";
import { TracesPage } from "./traces/TracesPage";

// The editor is half of all the code, so only its page loads it.
const SqlPage = lazy(() => import("./sql/SqlPage"));

const PAGES = {
  explore: { title: "Explore", Icon: Search, Body: ExplorePage },
  traces: { title: "Traces", Icon: GitFork, Body: TracesPage },
  sql: { title: "SQL", Icon: SquareTerminal, Body: SqlPage },
  datasets: { title: "Datasets", Icon: Database, Body: DatasetsPage },
};

function Header({ tenant }: { tenant: string }): ReactNode {
  const { page } = useRoute();
  const isDark = useStored(theme) === "dark";
  const isUtc = useStored(timeZone) === "UTC";

  return (
    <header className="top">
      <a className="brand" href={link("explore")}>
        <img src="console/icon.svg" alt="PolyGobble" />
        <span aria-hidden>PolyGobble</span>
      </a>
      <nav aria-label="Pages">
        {Object.entries(PAGES).map(([name, { title, Icon }]) => (
          <a key={name} href={link(name as Page)} aria-current={name === page ? "page" : undefined}>
            <Icon />
            {title}
          </a>
        ))}
      </nav>
      <span className="tenant muted">{tenant}</span>
      <button
        className="quiet"
        title={isUtc ? "Show local times" : "Show times in UTC"}
        onClick={() => timeZone.set(isUtc ? "local" : "UTC")}
      >
        {isUtc ? "UTC" : "Local"}
      </button>
      <IconButton
        label={isDark ? "Light theme" : "Dark theme"}
        icon={isDark ? Sun : Moon}
        onClick={() => theme.set(isDark ? "light" : "dark")}
      />
      <IconButton label="Sign out" icon={LogOut} onClick={() => apiKey.set("")} />
    </header>
  );
}

function SignedIn(): ReactNode {
  const { title, Body } = PAGES[useRoute().page];
  const session = useSession();
  const zone = useStored(timeZone);
  useEffect(() => {
    document.title = `${title} · PolyGobble`;
  }, [title]);

  if (isRefusedKey(session.error)) return <SignIn refusal={session.error} />;
  if (session.error) return <Failure error={session.error} retry={session.refetch} />;
  if (!session.data) return <Loading />;
  return (
    <>
      <Header tenant={session.data.tenant} />
      <main key={zone}>
        <Guard key={title}>
          <Suspense fallback={<Loading />}>
            <Body />
          </Suspense>
        </Guard>
      </main>
    </>
  );
}

export function App(): ReactNode {
  const key = useStored(apiKey);
  const chosenTheme = useStored(theme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosenTheme;
  }, [chosenTheme]);

  return key ? <SignedIn key={key} /> : <SignIn />;
}
