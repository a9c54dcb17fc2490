import { useState } from "react";
import { createReader } from "./reader";

export function Parsed({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const [read] = useState(() => createReader());
  return <>{read(text, streaming)}</>;
}
