export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];

const rounded = (value) => Number(value.toPrecision(4));

export const summarise = (values) => ({ median: rounded(median(values)), samples: values.map(rounded) });

/** For samples that each hold several measures. */
export const summariseEach = (samples) =>
  Object.fromEntries(
    Object.keys(samples[0]).map((name) => [name, summarise(samples.map((each) => each[name]))]),
  );

/** Runs each variant once a round, starting with another each time, so that drift falls on all alike. */
export async function interleave(rounds, variants, toSummary = summarise) {
  const names = Object.keys(variants);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      samples[name].push(await variants[name]());
    }
  }
  return Object.fromEntries(names.map((name) => [name, toSummary(samples[name])]));
}
