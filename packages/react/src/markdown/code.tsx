import { createContext, useContext, type ReactNode } from "react";

export interface CodeBlock {
  code: string;
  /** The word after the opening fence, such as `ts`. Empty if there is none. */
  language: string;
}

/** Lets a reply add to its code blocks. A question's are drawn bare. */
export const CodeContext = createContext((_block: CodeBlock, bare: ReactNode) => bare);

export function Code({ code, language }: CodeBlock) {
  const drawCode = useContext(CodeContext);
  return drawCode(
    { code, language },
    <pre dir="ltr">
      <code>{code}</code>
    </pre>,
  );
}
