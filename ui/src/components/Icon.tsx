const CIRCLE = "M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0Z";

const PATHS = {
  success: `${CIRCLE}M5.4 8.2l1.8 1.8 3.4-3.8`,
  danger: `${CIRCLE}M6 6l4 4M10 6l-4 4`,
  neutral: `${CIRCLE}M5.5 8h5`,
  clock: `${CIRCLE}M8 4.8V8l2.1 1.4`,
  stopped: `${CIRCLE}M3.6 12.4l8.8-8.8`,
  warning: "M8 2.2l6.3 11.2H1.7L8 2.2ZM8 6.7v2.8M8 11.4v.01",
  list: "M6 4h7.5M6 8h7.5M6 12h7.5M2.7 4h.01M2.7 8h.01M2.7 12h.01",
  plus: "M8 3v10M3 8h10",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  down: "M4 6l4 4 4-4",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.3 10.3l3.4 3.4",
  folder: "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.7H13a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1Z",
};

export type IconName = keyof typeof PATHS;

interface Props {
  name: IconName;
  /** Without one, the icon is decoration. */
  label?: string;
  className?: string;
}

export function Icon({ name, label, className = "" }: Props) {
  return (
    <svg
      className={`icon ${className}`}
      width={16}
      height={16}
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth={1.5}
      strokeLinecap="round"
      strokeLinejoin="round"
      role="img"
      aria-label={label}
      aria-hidden={!label}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
