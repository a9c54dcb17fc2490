import { bytes, MB, ms, number, times, verdict } from "./figures.js";

const line = (measure, askback, target, met, langGraph = "") => [
  measure,
  askback,
  langGraph,
  target,
  verdict(met),
];

/** A figure that has no target. */
const note = (measure, askback) => [measure, askback, "", "", ""];

const shareOf = ({ median }, peer) => `${ms(median)}, ${times(median / peer.median)}`;

function roundTrip(where, { askback, langGraph, bare }, limit) {
  return line(
    `CPU for a round trip, ${where} (two bare calls: ${shareOf(bare, langGraph)})`,
    shareOf(askback, langGraph),
    `${limit}x LangGraph`,
    askback.median / langGraph.median <= limit,
    ms(langGraph.median),
  );
}

function byAge(title, verb, { messages, askback, langGraph }) {
  const ratio = ({ few, many }) => many[verb].median / few[verb].median;
  const shown = (each) =>
    `${ms(each.few[verb].median)} / ${ms(each.many[verb].median)}, ${times(ratio(each))}`;
  const measure = `${title}: ${number(messages.few)} / ${number(messages.many)} messages`;
  return line(measure, shown(askback), "1.5x", ratio(askback) <= 1.5, shown(langGraph));
}

function longestBlock({ blockMs, langGraph }) {
  const [[request, { median }]] = Object.entries(blockMs).sort(([, a], [, b]) => b.median - a.median);
  const worst = Math.max(...Object.values(blockMs).flatMap(({ samples }) => samples));
  return line(
    "Longest block of the event loop by a request to that chat",
    `${ms(median)} (${request}); worst sample ${ms(worst)}`,
    "50 ms",
    median < 50,
    ms(langGraph.many.block.median),
  );
}

/** For each row that measures storage, its lines in the table beside LangGraph. */
export const DURABLE_FIGURES = {
  "round-trip": ({ newChats, longChat }) => [
    roundTrip("new chats", newChats, 0.4),
    roundTrip("a chat of 100", longChat, 0.15),
    note("The same, with the chat kept open, as by a tab", shareOf(longChat.keptOpen, longChat.langGraph)),
  ],
  "old-chat": (data) => [
    byAge("CPU to answer", "answer", data),
    byAge("CPU to open with `recent`", "open", data),
    longestBlock(data),
    note("Converting that chat from format 1, once", ms(data.convertMs)),
  ],
  "long-reply": ({ kept, heapBytes }) => {
    const stored = (each) => `${number(each.bytes)} B in ${each.rows} rows`;
    return [
      line(
        "Kept for a 1,200-byte reply streamed over 6 s",
        stored(kept.askback),
        "3,000 B",
        kept.askback.bytes <= 3000,
        stored(kept.langGraph),
      ),
      line(
        "Heap growth while a 110 kB reply streams",
        MB(heapBytes.askback),
        "5 MB",
        heapBytes.askback < 5e6,
        MB(heapBytes.langGraph),
      ),
    ];
  },
  overdue: ({ deadlines, mostInFlight, failed, peakBytes, idleBytes, peakHeapBytes, seconds, smallHeap }) => [
    line(
      `${number(deadlines)} overdue deadlines: runs at once, and failed`,
      `${number(mostInFlight)} and ${number(failed)}, in ${number(seconds)} s`,
      "50 and 0",
      mostInFlight <= 50 && failed === 0,
    ),
    line(
      "The process's peak memory meanwhile",
      `${MB(peakBytes)} (idle ${MB(idleBytes)}; peak heap ${MB(peakHeapBytes)})`,
      "150 MB",
      peakBytes < 150e6,
    ),
    note(
      "The same, with Node's heap limited",
      `${MB(smallHeap.peakBytes)}, ${number(smallHeap.failed)} failed, in ${number(smallHeap.seconds)} s`,
    ),
  ],
};

export function postgresFigures(data) {
  const of = (name) => data[name].median;
  const cpu = (name) => `${number(of(name), 2)} ms`;
  // Milliseconds of CPU in each second, as a percentage of the 1,000 that a core has.
  const share = (name) => `${number((of(name) * of("perSecond")) / 10)}%`;
  const processes = ["firstCpuMs", "secondCpuMs", "databaseCpuMs", "clientCpuMs"];
  return [
    [
      `Answers a second, from ${data.clients} clients, on PostgreSQL ${data.version}`,
      number(of("perSecond")),
    ],
    ["Time until an answer is accepted: median / 99th percentile", `${ms(of("p50Ms"))} / ${ms(of("p99Ms"))}`],
    ["Share of one core: server 1 / server 2 / PostgreSQL / the clients", processes.map(share).join(" / ")],
    [
      "CPU for one answer: the servers / PostgreSQL",
      `${number(of("firstCpuMs") + of("secondCpuMs"), 2)} ms / ${cpu("databaseCpuMs")}`,
    ],
    ["Statements / commits for one answer", `${number(of("statements"), 1)} / ${number(of("commits"), 1)}`],
    ["Write-ahead log for one answer", bytes(Math.round(of("walBytes")))],
  ];
}
