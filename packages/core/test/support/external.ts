import { externalAgent } from "askback";

export const approval = (id, rest = {}) => ({
  id,
  question: { kind: "approval", text: "Pay?", tool: "pay", input: { id }, ...rest },
});

/** An agent whose turns are these results or functions, in order. `turns` lists what each was given. */
export function scripted(script, options = {}) {
  const turns = [];
  const agent = externalAgent({
    name: "outside",
    ...options,
    turn(turn) {
      const step = script[turns.push(turn) - 1];
      return typeof step === "function" ? step(turn) : step;
    },
  });
  return { agent, turns };
}

export const down = () => Promise.reject(new Error("Down"));
export const statusesOf = ({ answers }) =>
  answers.map(({ questions }) => questions.map(({ status }) => status).join());
