import { Search } from "lucide-react";
import {
  useEffect,
  useId,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
} from "react";

import { fieldName } from "../events/terms";
import type { Field } from "../lib/catalog";

const MOST_OFFERS = 8;
const LAST_WORD = /(?<=^|[\s(]-?|^-)[\w@][\w.]*$/;

interface SearchBoxProps {
  search: string;
  fields: Field[];
  submit: (search: string) => void;
}

function offersFor(text: string, fields: Field[]): Field[] {
  const word = LAST_WORD.exec(text)?.[0].toLowerCase();
  if (!word) return [];
  return fields
    .filter(({ name }) => `.${name.toLowerCase()}`.includes(`.${word}`))
    .slice(0, MOST_OFFERS);
}

/** Puts the focus on an input when / is pressed outside any other. */
function useSlashKey(input: RefObject<HTMLInputElement | null>): void {
  useEffect(() => {
    const focus = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, [input]);
}

export function SearchBox({ search, fields, submit }: SearchBoxProps): ReactNode {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState({ search, text: search });
  const [offers, setOffers] = useState<Field[]>([]);
  const [active, setActive] = useState(-1);
  useSlashKey(input);

  if (draft.search !== search) setDraft({ search, text: search });

  function offer(found: Field[]): void {
    setOffers(found);
    setActive(-1);
  }

  function accept({ name }: Field): void {
    setDraft({ search, text: draft.text.replace(LAST_WORD, () => `${fieldName(name)}:`) });
    offer([]);
  }

  function press(event: KeyboardEvent): void {
    const chosen = offers[active];
    if (event.key === "ArrowDown") setActive(Math.min(active + 1, offers.length - 1));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, -1));
    else if (event.key === "Escape" && offers.length > 0) offer([]);
    else if (chosen && ["Enter", "Tab"].includes(event.key)) accept(chosen);
    else return;
    event.preventDefault();
  }

  return (
    <form
      className="search-box"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        offer([]);
        submit(draft.text.trim());
      }}
    >
      <Search />
      <input
        ref={input}
        role="combobox"
        aria-label="Search"
        aria-expanded={offers.length > 0}
        aria-controls={id}
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        placeholder='words  "a phrase"  field:value  field>=5  -not  a OR b'
        enterKeyHint="search"
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        value={draft.text}
        onChange={({ target }) => {
          setDraft({ search, text: target.value });
          offer(offersFor(target.value, fields));
        }}
        onKeyDown={press}
        onBlur={() => offer([])}
      />
      <kbd>/</kbd>
      <ul id={id} role="listbox" aria-label="Fields that match" hidden={offers.length === 0}>
        {offers.map((field, place) => (
          <li
            key={field.expression}
            id={`${id}-${place}`}
            role="option"
            aria-selected={place === active}
            onMouseDown={(event) => {
              event.preventDefault();
              accept(field);
            }}
          >
            {field.name}:
          </li>
        ))}
      </ul>
    </form>
  );
}
