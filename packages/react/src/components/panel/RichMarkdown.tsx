"use client";
import { forwardRef, useCallback, type ReactNode } from "react";
import { CopyButton } from "./buttons";
import { useHeld } from "../../hooks/use-held";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { CodeContext, type CodeBlock } from "../../markdown/code";
import { Markdown, type MarkdownTextProps } from "../../markdown/Markdown";

/** Draws a block of code, as with a highlighter. Return `undefined` for the standard one, which has Copy. */
export type RenderCode = (block: CodeBlock, standard: ReactNode) => ReactNode;

export interface MarkdownProps extends MarkdownTextProps {
  /** Draws a block of code. Return `undefined` for the standard one. @default the code, with Copy */
  renderCode?: RenderCode;
}

/** Markdown as the panel draws a reply: HTML stays text, no image loads, and code can be copied. */
export const RichMarkdown = forwardRef<HTMLDivElement, MarkdownProps>(function RichMarkdown(
  { renderCode: latest, ...props },
  ref,
) {
  const { copyCode } = useLabels(panelLabels);
  const { renderCode } = useHeld({ renderCode: latest }, props.text, !!props.streaming);

  const drawCode = useCallback(
    (block: CodeBlock, bare: ReactNode) => {
      const standard = (
        <div data-askback="code">
          <div data-askback="code-header">
            <bdi data-askback="hint">{block.language}</bdi>
            <CopyButton label={copyCode} text={block.code} />
          </div>
          {bare}
        </div>
      );
      const own = renderCode?.(block, standard);
      return own === undefined ? standard : own;
    },
    [renderCode, copyCode],
  );

  return (
    <CodeContext.Provider value={drawCode}>
      <Markdown {...props} ref={ref} />
    </CodeContext.Provider>
  );
});
