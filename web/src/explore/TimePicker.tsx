import { Clock } from "lucide-react";
import { useId, useRef, type ReactNode, type SubmitEvent } from "react";

import { formatSecond } from "../lib/format";
import { timeZone } from "../lib/stored";
import { describeRange, PRESETS, type Span, type TimeRange } from "./timeRange";

interface TimePickerProps {
  range: TimeRange;
  shown?: Span;
  choose: (range: TimeRange) => void;
}

function Instant({ name, time }: { name: string; time?: number }): ReactNode {
  const value = time === undefined ? "" : formatSecond(time).replace(" ", "T");
  return (
    <label>
      {name}
      <input key={value} name={name} type="datetime-local" step={1} required defaultValue={value} />
    </label>
  );
}

export function TimePicker({ range, shown, choose }: TimePickerProps): ReactNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);

  function pick(picked: TimeRange): void {
    menu.current?.hidePopover();
    choose(picked);
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const zone = timeZone.get() === "UTC" ? "Z" : "";
    const times = ["From", "To"].map((name) => Date.parse(`${form.get(name)}${zone}`));
    const from = Math.min(...times);
    pick({ from, to: Math.max(...times, from + 1000) });
  }

  return (
    <>
      <button className="time-button" popoverTarget={id} title="Time range">
        <Clock /> {describeRange(range)}
      </button>
      <div ref={menu} id={id} popover="auto" className="time-menu">
        <div>
          {PRESETS.map(({ name, label }) => (
            <button
              key={name}
              className="quiet"
              aria-pressed={name === range}
              onClick={() => pick(name)}
            >
              {label}
            </button>
          ))}
        </div>
        <form onSubmit={submit}>
          <Instant name="From" time={shown?.from} />
          <Instant name="To" time={shown && Math.ceil(shown.to / 1000) * 1000} />
          <button className="primary">Set range</button>
        </form>
      </div>
    </>
  );
}
