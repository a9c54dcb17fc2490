"use client";
import { forwardRef, memo, type HTMLAttributes } from "react";
import { onDemand } from "../lib/on-demand";

export interface MarkdownTextProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  /** The Markdown to draw. HTML in it stays text. */
  text: string;
  /** More text will be appended, so finished blocks are kept rather than parsed again. @default false */
  streaming?: boolean;
}

export const useParser = onDemand(() => import("./Parsed"));

/** One line with none of these reads the same unparsed, and need not wait for the parser. */
const SYNTAX = /[\n\\`*~[<&@]|:\/\/|www\.|^\s*([-#>_]|\d+[.)])/;

/** Draws Markdown as React elements. It is plain text until the parser has loaded, or if that fails. */
export const Markdown = memo(
  forwardRef<HTMLDivElement, MarkdownTextProps>(function Markdown({ text, streaming, ...props }, ref) {
    const needsParser = SYNTAX.test(text);
    const { code: parser, failed } = useParser(needsParser || !!streaming);
    return (
      <div
        data-askback="markdown"
        data-raw={needsParser && !parser && !failed ? "" : undefined}
        {...props}
        ref={ref}
      >
        {parser ? <parser.Parsed text={text} streaming={streaming} /> : <p dir="auto">{text}</p>}
      </div>
    );
  }),
);
