import { QuestionCard } from "askback/react";
import { expect } from "storybook/test";
import preflight from "tailwindcss/preflight.css?raw";
import { Held } from "./card-story";
import { withCode } from "./docs/page";
import { Code, element, IMPORT_QUESTION, literal, moduleOf, sampleQuestions } from "./docs/snippet";
import { InHebrew } from "./examples/InHebrew";
import inHebrewCode from "./examples/InHebrew?raw";
import { approval, choice, closed } from "./questions";

/** Tokens are CSS variables, set on `:root` or on any ancestor. Change them here, then copy the code. */
const meta = { title: "Theming" };
export default meta;

const receipt = closed(choice, "answered", { answer: "Postgres" });

const Samples = ({ css = "", className = "", style = {} }) => (
  <div className={`samples ${className}`} style={style}>
    <style>{css}</style>
    <Held question={approval} />
    <Held question={choice} />
    <QuestionCard question={receipt} />
  </div>
);

/** The three samples in a `div` with these props. */
const snippet = (props: object, declaration: string, imports: string[] = []) =>
  moduleOf({
    uses: ["QuestionCard"],
    imports: [IMPORT_QUESTION, ...imports],
    body: [declaration],
    jsx: element("div", {
      ...props,
      children: new Code(
        ("className" in props ? "<style>{css}</style>\n" : "") +
          "{questions.map((question) => (\n" +
          "  <QuestionCard key={question.id} question={question} onAnswer={console.log} onDecline={console.log} />\n" +
          "))}",
      ),
    }),
    data: sampleQuestions([approval, choice, receipt]),
  });

const styleOf = (root: Element, part: string) =>
  getComputedStyle(root.querySelector(`[data-askback=${part}]`)!);

const colour = (description: string) => ({ description, control: "color" });
const pixels = (description: string) => ({ description, control: { type: "range", min: 0, max: 32 } });

/** The args as CSS variables. One that is left empty keeps its default, which follows light and dark. */
const tokensOf = (args: Record<string, string | number | undefined>) =>
  Object.fromEntries(
    Object.entries(args)
      .filter(([, value]) => value !== undefined && value !== "")
      .map(([name, value]) => [`--askback-${name}`, typeof value === "number" ? `${value}px` : value]),
  );

const token = (name: string, row: object) => ({ [name]: { name: `--askback-${name}`, ...row } });

export const Tokens = {
  args: { accent: "#6d28d9", "on-accent": "#ffffff", radius: 20, "radius-inner": 14, padding: 20 },
  argTypes: {
    ...token("accent", colour("The filled button, and checkboxes")),
    ...token("on-accent", colour("The text on the filled button")),
    ...token("bg", colour("A card's surface")),
    ...token("subtle", colour("Code, and a row under the pointer")),
    ...token("text", colour("Text")),
    ...token("muted", colour("Hints and descriptions")),
    ...token("border", colour("Lines")),
    ...token("input-border", colour("The line around a field")),
    ...token("radius", pixels("A card's corners")),
    ...token("radius-inner", pixels("The corners of buttons and fields")),
    ...token("padding", pixels("The room inside a card")),
  },
  parameters: {
    docs: {
      source: {
        transform: (_, { args }) =>
          snippet(
            { style: new Code("tokens") },
            `const tokens = ${literal(tokensOf(args))} as CSSProperties;`,
            ['import type { CSSProperties } from "react";'],
          ),
      },
    },
  },
  render: (args) => <Samples style={tokensOf(args)} />,
  play: ({ canvasElement }) => expect(styleOf(canvasElement, "question").borderRadius).toBe("20px"),
};

const brand = `
.brand {
  font-family: Georgia, serif;
  --askback-bg: color-mix(in srgb, #8b5cf6 4%, Canvas);
  --askback-border: color-mix(in srgb, #8b5cf6 35%, Canvas);
  --askback-radius: 2px;
}
.brand [data-askback="question"][data-kind="approval"] {
  border-color: darkorange;
}`;

/** Each part has a `data-askback` name. A colour mixed with `Canvas` suits both light and dark. */
export const Rethemed = {
  ...withCode(snippet({ className: "brand" }, `const css = \`${brand}\`;`)),
  render: () => <Samples css={brand} className="brand" />,
  play: ({ canvasElement }) =>
    expect(styleOf(canvasElement, "question").borderColor).toBe("rgb(255, 140, 0)"),
};

/** Labels of your own, in a language that runs from right to left. */
export const RightToLeft = {
  ...withCode(inHebrewCode),
  render: () => (
    <div className="column">
      <InHebrew />
    </div>
  ),
};

// The styles of the next three reach the whole document, so they are kept off the docs page.

/** As it is drawn without `askback/styles.css`. */
export const Unstyled = {
  tags: ["!autodocs"],
  render: () => <Samples css="[data-askback]:not(svg), [data-askback]::after { all: revert }" />,
  play: ({ canvasElement }) => expect(styleOf(canvasElement, "question").borderTopWidth).toBe("0px"),
};

const keepsItsLook = async ({ canvasElement }) => {
  await expect(styleOf(canvasElement, "question").borderTopWidth).toBe("1px");
  await expect(styleOf(canvasElement, "choice").paddingLeft).toBe("12px");
};

export const UnderTailwindsReset = {
  tags: ["!autodocs"],
  render: () => <Samples css={"@layer base {" + preflight + "}"} />,
  play: keepsItsLook,
};

/** Tailwind 3 and most hand-written resets are outside any layer. */
export const UnderAnUnlayeredReset = {
  tags: ["!autodocs"],
  render: () => <Samples css={preflight} />,
  play: keepsItsLook,
};
