import { bytes, kB, ms, number } from "./figures.js";

const WIDTH = 760;
const PANEL = { width: 380, height: 124, label: 100, bar: 170 };

const three = ({ askback, aiSdk, assistantUi }, read = (value) => value) => ({
  askback: read(askback),
  "AI SDK": read(aiSdk),
  "assistant-ui": read(assistantUi),
});

const PANELS = {
  size: (data) => [
    "Initial JavaScript: hook and cards, gzipped",
    three({ ...data, askback: data.askback[0].initial }),
    kB,
  ],
  stream: (data) => ["Main thread: 2,000 deltas, 1,000 messages", three(data, ({ median }) => median), ms],
  upload: (data) => ["Uploaded to answer, 1,000 messages", three(data), bytes],
  "server-cpu": ({ 5: { memory, sqlite, aiSdk, relay } }) => [
    "Server CPU for a delta, 5 ms apart",
    {
      askback: memory.median,
      "askback SQLite": sqlite.median,
      "AI SDK": aiSdk.median,
      "bare relay": relay.median,
    },
    (value) => `${number(value)} µs`,
  ],
  "round-trip": ({ newChats: { askback, langGraph, bare } }) => [
    "Server CPU for a round trip, in a new chat",
    { askback: askback.median, LangGraph: langGraph.median, "bare calls": bare.median },
    ms,
  ],
  "old-chat": ({ messages, askback, langGraph }) => [
    `Server CPU to answer, ${number(messages.many)} messages`,
    { askback: askback.many.answer.median, LangGraph: langGraph.many.answer.median },
    ms,
  ],
};

function panel([title, values, format], index) {
  const most = Math.max(...Object.values(values));
  const bars = Object.entries(values).map(([name, value], row) => {
    const y = 30 + row * 22;
    const width = Math.max(2, Math.round((value / most) * PANEL.bar));
    const fill = name.startsWith("askback") ? "#2563eb" : "#a1a1aa";
    return `    <text y="${y + 12}">${name}</text>
    <rect x="${PANEL.label}" y="${y}" width="${width}" height="16" rx="2" fill="${fill}"/>
    <text x="${PANEL.label + width + 6}" y="${y + 12}">${format(value)}</text>`;
  });
  return `  <g transform="translate(${20 + (index % 2) * PANEL.width} ${12 + (index >> 1) * PANEL.height})">
    <text y="18" font-size="13" font-weight="600">${title}</text>
${bars.join("\n")}
  </g>`;
}

/** It has its own background, so that it reads on a light or a dark page. */
export function chart(rows) {
  const panels = Object.entries(PANELS).flatMap(([name, read]) =>
    rows[name] ? [read(rows[name].data)] : [],
  );
  const height = 28 + Math.ceil(panels.length / 2) * PANEL.height;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#18181b">
  <title>askback and its peers. Shorter bars are better.</title>
  <rect width="${WIDTH}" height="${height}" rx="12" fill="#fff"/>
${panels.map(panel).join("\n")}
</svg>
`;
}
