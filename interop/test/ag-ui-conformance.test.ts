import { conformance } from "./conformance/suite";

conformance("AG-UI, with TanStack AI", { stack: "ag-ui" });
