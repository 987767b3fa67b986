import { acceptCompletion, autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { PostgreSQL, sql, type SQLNamespace } from "@codemirror/lang-sql";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";

interface EditorProps {
  /** Replaces what is written whenever it changes. */
  given: { text: string };
  /** Each table's columns. */
  schema: Record<string, string[]>;
  change: (text: string) => void;
  run: () => void;
}

const looks = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--text)", padding: "8px 0" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--muted)", padding: "0 6px" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line)" },
  ".cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--selected)",
    color: "var(--text)",
  },
});

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: "var(--accent-text)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const language = new Compartment();

/** Columns are offered without their table's name for the table that the query reads. */
function languageFor(schema: SQLNamespace, defaultTable: string | undefined): Extension {
  return sql({ dialect: PostgreSQL, schema, defaultTable, upperCaseKeywords: true });
}

/** Left to replace highlighted text, Chromium adds inline styles that the policy then refuses. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    if (inputType !== "insertText" || !data || editor.state.selection.main.empty) return false;
    editor.dispatch(editor.state.replaceSelection(data), { userEvent: "input.type" });
    return true;
  },
});

function basics(run: () => void): Extension {
  const runKey = {
    key: "Mod-Enter",
    run: () => {
      run();
      return true;
    },
  };
  return [
    keymap.of([runKey, { key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
    history(),
    lineNumbers(),
    closeBrackets(),
    bracketMatching(),
    autocompletion({ icons: false }),
    syntaxHighlighting(colors),
    looks,
    typingOverSelection,
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "SQL" }),
    language.of([]),
  ];
}

export function Editor({ given, schema, change, run }: EditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [tables, setTables] = useState<(string | undefined)[]>([]);
  const onChange = useEffectEvent((text: string) => {
    setTables([...text.matchAll(/\bfrom\s+"?([\w.-]+)/gi)].map((match) => match[1]));
    change(text);
  });
  const onRun = useEffectEvent(run);

  useEffect(() => {
    // In a shadow root CodeMirror needs no <style>, which the content security policy forbids.
    const element = host.current as HTMLDivElement;
    const root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    });
    const editor = new EditorView({
      root,
      parent: root,
      extensions: [basics(() => onRun()), listener],
    });
    view.current = editor;
    editor.focus();
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current as EditorView;
    const { text } = given;
    if (editor.state.doc.toString() === text) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
  }, [given]);

  const table = tables.find((name) => name && Object.hasOwn(schema, name));
  useEffect(() => {
    view.current?.dispatch({ effects: language.reconfigure(languageFor(schema, table)) });
  }, [schema, table]);

  return <div ref={host} className="editor" />;
}
