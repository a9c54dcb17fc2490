import { conformance } from "./conformance/suite";

conformance("OpenAI Agents", { stack: "openai-agents", cannot: ["edit"] });
