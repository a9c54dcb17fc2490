const WORDS = "the project needs a small database and one clear way to deploy it safely each week".split(" ");

export const CHOICES = ["Postgres", "MySQL", "SQLite"];
export const QUESTION = { question: "Which database?", choices: CHOICES };

const words = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => WORDS[(from + index) % WORDS.length]).join(" ");

/** Even positions are the person's, odd ones the model's, with a little Markdown as real replies have. */
export const earlierMessage = (index) =>
  index % 2
    ? `Reply ${index}: **${words(2, index)}** ${words(54, index)}.`
    : `Message ${index}: ${words(18, index)}?`;

/** One word a delta, in paragraphs of 80. */
export const proseDeltas = (count) =>
  Array.from(
    { length: count },
    (_, index) => WORDS[index % WORDS.length] + (index % 80 === 79 ? ".\n\n" : " "),
  );

/** Prose of exactly this length, four characters a delta. */
export function tokenDeltas(bytes) {
  const text = proseDeltas(bytes).join("");
  return `${text.slice(0, bytes - 1)}.`.match(/[^]{1,4}/g);
}

const section = (index) => `## Step ${index}

Run \`npm test\`, then read [the guide](https://example.com/${index}): **${words(3, index)}** ${words(40, index)}.

- ${words(9, index)}
- *${words(2, index)}* ${words(7, index)}

\`\`\`js
const step = await deploy({ id: ${index}, retries: 3 });
\`\`\`

| name | value |
| --- | --- |
| ${words(2, index)} | ${index} |

`;

/** Headings, links, lists, code and tables, twenty characters a delta. */
export function markdownDeltas(bytes) {
  let text = "";
  for (let index = 0; text.length < bytes; index++) text += section(index);
  return text.match(/[^]{1,20}/g);
}
