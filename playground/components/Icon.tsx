import type { ScenarioName } from "../scenarios/catalog";

const PATHS = {
  plus: "M8 3v10M3 8h10",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  cross: "m4.5 4.5 7 7m0-7-7 7",
  "web-project": "M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3 7 13",
  pizza: "M2.5 3.5a11 11 0 0 1 11 0L8 14.5ZM3.7 6a9 9 0 0 1 8.6 0M7.5 8.5h.1",
  timeout: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM8 5v3l2 1.5",
  "runaway-import": "M13.5 8A5.5 5.5 0 1 1 12 4.2l1.5 1.3M13.5 2.5v3h-3",
  "sign-up": "M3 2h10v12H3ZM5.5 5.5h5M5.5 8h5M5.5 10.5h2.5",
  refund: "M5.5 3 2.5 6l3 3M2.5 6h7.5a3.5 3.5 0 0 1 0 7H7",
  arrow: "M4 12 12 4M5.5 4H12v6.5",
  pencil: "m2.5 13.5.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6ZM9.3 4.2l2.5 2.5",
  invoices: "M3 2h10v12l-2.5-1.5L8 14l-2.5-1.5L3 14ZM5.5 5.5h5M5.5 8.5h3",
  "delete-customer": "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  payments: "M2 3.5h12v9H2ZM2 6.5h12M4.5 10h2",
  "link-check": "m6.5 9.5 3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
  subscription: "M5.5 3v10M10.5 3v10",
  "blog-app": "M2 3h12v10H2ZM2 6h12M6 6v7",
  research: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5 14 14",
  "plan-review": "m2 4.5 1.5 1.5L6 3M2 11l1.5 1.5L6 9.5M8.5 4.5H14M8.5 11H14",
  "help-desk": "M8 14V9L3 3M8 9l5-6M3 6V3h3M10 3h3v3",
  slogan: "m8 2 1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5Z",
} satisfies Record<ScenarioName | "plus" | "menu" | "cross" | "pencil" | "arrow", string>;

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}
