const PATHS = {
  send: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  stop: "M4.5 4.5h7v7h-7z",
  copy: "M7.5 5.5h4a2 2 0 0 1 2 2v4a2 2 0 0 1-2 2h-4a2 2 0 0 1-2-2v-4a2 2 0 0 1 2-2zM2.5 10V5.5a3 3 0 0 1 3-3H10",
  waiting: "M6 4v8m4-8v8",
  done: "m3.5 8.5 3 3 6-7",
  failed: "m4.5 4.5 7 7m0-7-7 7",
  interrupted: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zm0 3v3.3m0 2.5v.1",
  skipped: "M4 8h8",
  running: "M13.5 8A5.5 5.5 0 1 1 8 2.5",
  thought: "M8 2c.6 3.6 2.4 5.4 6 6-3.6.6-5.4 2.4-6 6-.6-3.6-2.4-5.4-6-6 3.6-.6 5.4-2.4 6-6z",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg
    data-askback="panel-icon"
    data-icon={name}
    viewBox="0 0 16 16"
    width="16"
    height="16"
    fill={name === "stop" ? "currentColor" : "none"}
    stroke="currentColor"
    strokeWidth="1.4"
    strokeLinecap="round"
    strokeLinejoin="round"
    aria-hidden
  >
    <path d={PATHS[name]} />
  </svg>
);
