import { onDemand } from "../lib/on-demand";

export const useExtras = onDemand(() => import("./extras"));
