import { conformance } from "./conformance/suite";

conformance("LangGraph, with approvals in a batch", { stack: "langgraph", variant: "batched" });
conformance("LangGraph, with an approval for each call", { stack: "langgraph", variant: "per_call" });
