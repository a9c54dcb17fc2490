import { isNumbered } from "../../question/text/reply";
import type { OnAskUser, Question } from "../../question/types";
import { dropTypeAhead, print, readLine, type Terminal } from "./line";

/** `onInterrupt` is what Ctrl-C does. If the question is still open afterwards, it is asked again. */
export function askAt(terminal: Terminal, onInterrupt: () => Promise<void>): OnAskUser {
  return async (text, { choices, question, signal }) => {
    if (!terminal.input.isTTY) {
      print(terminal, `\n${text}\nDeclined, because the input is not a terminal.\n`);
      return null;
    }
    if (await dropTypeAhead(terminal)) await onInterrupt();
    if (signal.aborted) return null;
    print(terminal, `\n${text}\n${listChoices(choices, question)}${hint(question)}`);
    for (;;) {
      const line = await readLine(terminal, "? ", signal);
      if ("text" in line) return line.text;
      if (line.ended !== "interrupt") return null;
      await onInterrupt();
    }
  };
}

function listChoices(labels: string[], question: Question): string {
  const numbered = isNumbered(labels);
  const lines = labels.map((label, i) => {
    const description = question.kind === "ask" && question.choices[i]?.description;
    // A line break in a label could pass for another choice.
    const line = `${label}${description ? ` - ${description}` : ""}`.replace(/\s*\n\s*/g, " ");
    return `  ${numbered ? `${i + 1}.` : "-"} ${line}\n`;
  });
  return lines.join("");
}

function hint(question: Question): string {
  if (question.kind === "approval" || question.kind === "review")
    return "Other words reject it, as feedback.\n";
  if (question.kind !== "ask" || !question.choices.length) return "";
  const how = question.multiple ? "Pick one or more, with commas" : "Pick one";
  return `${how}${question.allowFreeform ? ", or type your own answer" : ""}. Enter alone skips.\n`;
}
