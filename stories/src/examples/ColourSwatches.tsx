"use client";
import { Markdown, type RenderCode } from "askback/react";

const renderCode: RenderCode = ({ language, code }) => {
  if (language !== "palette") return undefined;
  // A model wrote the block, so only what is plainly a colour reaches the style.
  const colours = code.match(/#[0-9a-f]{6}\b/gi) ?? [];
  return (
    <div style={{ display: "flex", gap: 8 }}>
      {colours.map((colour, index) => (
        <span
          key={index}
          role="img"
          aria-label={colour}
          style={{ width: 56, height: 56, borderRadius: 8, background: colour }}
        />
      ))}
    </div>
  );
};

const text =
  "Try these:\n\n```palette\n#0f766e #5eead4 #f59e0b\n```\n\n```css\n:root { --brand: #0f766e }\n```";

export function ColourSwatches() {
  return <Markdown text={text} renderCode={renderCode} />;
}
