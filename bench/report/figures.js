export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const kB = (bytes) => `${number(bytes / 1000, 1)} kB`;
export const ms = (value) => `${number(value, value < 10 ? 1 : 0)} ms`;
export const bytes = (value) => (value < 1000 ? `${value} B` : kB(value));
export const MB = (bytes) => `${number(bytes / 1e6, bytes < 1e7 ? 1 : 0)} MB`;
export const times = (ratio) => `${number(ratio, 2)}x`;

export const verdict = (met) => (met ? "yes" : "**no**");

const line = (measure, askback, target, met, aiSdk = "", assistantUi = "") => [
  measure,
  askback,
  aiSdk,
  assistantUi,
  target,
  verdict(met),
];

/** A measure whose target is a ratio to `base`. */
function against(measure, format, own, base, limit, of, ...peers) {
  const ratio = own.median / base.median;
  const shown = `${format(own.median)}, ${times(ratio)}`;
  return line(measure, shown, `${limit}x ${of}`, ratio <= limit, ...peers);
}

/** Timing noise allows a cost that is in line with its size to come out this much above it. */
const LINEAR = 1.2;

function growth(measure, sizes, unit) {
  const points = Object.entries(sizes).map(([size, { median }]) => [Number(size), median]);
  const [[small, least], [large, most]] = [points[0], points.at(-1)];
  const ratio = most / large / (least / small);
  const title = `${measure}: ${points.map(([size]) => number(size)).join(" / ")} ${unit}`;
  const shown = `${points.map(([, time]) => ms(time)).join(" / ")}, ${times(ratio)} per unit`;
  return line(title, shown, `${LINEAR}x per unit`, ratio <= LINEAR);
}

/** For each row of the benchmark, its lines in the table. */
export const FIGURES = {
  size: ({ askback, aiSdk, assistantUi }) =>
    askback.map(({ name, initial, budget }, index) => {
      const measure = name.endsWith(".css") ? "Stylesheet" : `Initial JS: ${name.replace(/\w+/g, "`$&`")}`;
      const peers = index === 0 ? [kB(aiSdk), kB(assistantUi)] : [];
      return line(measure, kB(initial), kB(budget), initial <= budget, ...peers);
    }),
  stream: ({ askback, askbackShort, aiSdk, assistantUi }) => [
    against(
      "Main thread, 2,000 deltas, 1,000 earlier messages",
      ms,
      askback,
      aiSdk,
      0.5,
      "the AI SDK",
      ms(aiSdk.median),
      ms(assistantUi.median),
    ),
    against(
      `The same, against 10 earlier messages (${ms(askbackShort.median)})`,
      ms,
      askback,
      askbackShort,
      1.2,
      "its own",
    ),
  ],
  markdown: (sizes) => [growth("Main thread, one Markdown reply", sizes, "bytes")],
  upload: ({ askback, askbackShort, aiSdk, assistantUi }) => [
    line(
      "Uploaded to answer, 1,000 earlier messages",
      `${bytes(askback)} (${bytes(askbackShort)} with 10)`,
      "300 B",
      Math.max(askback, askbackShort) < 300,
      bytes(aiSdk),
      bytes(assistantUi),
    ),
  ],
  "server-cpu": (gaps) =>
    Object.entries(gaps).flatMap(([gap, { relay, memory, sqlite, aiSdk }]) => {
      const micros = (value) => `${number(value)} µs`;
      const measure = `Server CPU for a delta, ${gap} ms apart`;
      const of = `the relay (${micros(relay.median)})`;
      const peer = `${micros(aiSdk.median)}, ${times(aiSdk.median / relay.median)}`;
      return [
        against(`${measure}, \`memoryStore\``, micros, memory, relay, 1.25, of, peer),
        against(`${measure}, SQLite`, micros, sqlite, relay, 2, of),
      ];
    }),
  "first-delta": ({ askback, aiSdk, assistantUi }) => [
    against(
      "First delta to the page",
      ms,
      askback,
      aiSdk,
      1,
      "the AI SDK",
      ms(aiSdk.median),
      ms(assistantUi.median),
    ),
  ],
  waiting: ({ questions, heapBytes, answerMs: { few, many } }) => [
    line(
      `Heap for each of ${number(questions)} waiting questions`,
      bytes(heapBytes),
      "500 B",
      heapBytes < 500,
    ),
    against(
      `Answer to next model request, ${number(questions)} waiting`,
      ms,
      many,
      few,
      1.5,
      `with 100 (${ms(few.median)})`,
    ),
  ],
  "long-log": ({ resume, server, browser }) => [
    growth("Resuming a run", resume, "tool calls"),
    growth("Opening a chat on the server", server, "messages"),
    growth("Opening a chat in the browser", browser, "messages"),
  ],
  lines: ({ askback, aiSdk, assistantUi }) => [
    line("Lines of app code", askback, "30", askback <= 30, aiSdk, assistantUi),
  ],
};
