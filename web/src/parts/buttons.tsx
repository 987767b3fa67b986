import { Check, Copy, type LucideIcon } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";

type IconButtonProps = { label: string; icon: LucideIcon } & ComponentProps<"button">;

export function IconButton({ label, icon: Icon, ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className="quiet icon" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** Browsers offer the clipboard only under TLS or on loopback. */
export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  if (!isSecureContext) return null;
  return (
    <IconButton
      label={label}
      icon={isCopied ? Check : Copy}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    />
  );
}

interface ChoiceProps<Option> {
  label: string;
  options: readonly Option[];
  chosen: Option;
  choose: (option: Option) => void;
}

/** A row of buttons, of which one is pressed. */
export function Choice<Option extends string>(props: ChoiceProps<Option>): ReactNode {
  return (
    <div className="choice" role="group" aria-label={props.label}>
      {props.options.map((option) => (
        <button
          key={option}
          aria-pressed={option === props.chosen}
          onClick={() => props.choose(option)}
        >
          {option}
        </button>
      ))}
    </div>
  );
}
