import { Markdown } from "askback/react";
import { expect } from "storybook/test";
import { shows } from "./chat-story";
import { page, withCode } from "./docs/page";
import { element, moduleOf } from "./docs/snippet";
import { ColourSwatches } from "./examples/ColourSwatches";
import colourSwatchesCode from "./examples/ColourSwatches?raw";

/** It reads GitHub's Markdown. The parser loads with the first text that needs it. */
const meta = {
  title: "Panel/Markdown",
  ...page(Markdown, {
    controls: { text: "text" },
    snippet: (args) => moduleOf({ uses: ["Markdown"], jsx: element("Markdown", args) }),
  }),
  render: (args) => <Markdown {...args} />,
  decorators: [
    (Story) => (
      <div className="column">
        <Story />
      </div>
    ),
  ],
};
export default meta;

const text = `**Two orders** are late:

| Order | Days |
| --- | --: |
| A-1042 | 3 |
| A-1057 | 1 |

\`\`\`sql
select id from orders where due < now();
\`\`\``;

export const Reply = {
  args: { text },
  play: async ({ canvas }) => expect(await canvas.findByRole("cell", { name: "A-1042" })).toBeVisible(),
};

/** HTML, globs and paths keep every character. */
export const TextStaysText = {
  args: { text: "<b>Not bold</b>, and logs/*.gz and __init__.py are as they were written." },
  play: shows(/<b>Not bold<\/b>, and logs\/\*\.gz and __init__\.py/),
};

/** `renderCode` draws one language, and leaves the others as they are. */
export const OwnCodeBlock = {
  ...withCode(colourSwatchesCode),
  render: () => <ColourSwatches />,
  play: async ({ canvas }) => expect(await canvas.findByRole("img", { name: "#0f766e" })).toBeVisible(),
};
