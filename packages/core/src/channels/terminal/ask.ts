import { isNumbered } from "../../question/text/reply";
import { onOneLine, prefixLines } from "../../question/text/visible";
import type { OnAskUser, Question } from "../../question/types";
import { dropTypeAhead, print, readLine, type Terminal } from "./line";

/** `onInterrupt` is what Ctrl-C does. If the question is still open afterwards, it is asked again. */
export function terminalHandler(terminal: Terminal, onInterrupt: () => Promise<void>): OnAskUser {
  return async (text, { choices, question, signal }) => {
    if (!terminal.input.isTTY) {
      print(terminal, `\n${text}\nDeclined, because the input is not a terminal.\n`);
      return null;
    }
    if (await dropTypeAhead(terminal)) await onInterrupt();
    if (signal.aborted) return null;
    const header = question.header ? `[${onOneLine(question.header)}]\n` : "";
    print(terminal, `\n${header}${text}\n${listChoices(choices, question)}${hint(question)}`);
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
  const choices = question.kind === "ask" ? question.choices : [];
  const entries = labels.map((label, index) => {
    const { description, preview } = choices[index] ?? {};
    const marker = numbered ? `${index + 1}.` : "-";
    const line = `  ${marker} ${onOneLine(description ? `${label} - ${description}` : label)}\n`;
    return preview ? `${line}${prefixLines("     | ", preview)}\n` : line;
  });
  return entries.join("");
}

function hint(question: Question): string {
  switch (question.kind) {
    case "approval":
    case "review":
      return "Other words reject it, as feedback.\n";
    case "ask": {
      if (question.choices.length === 0) return "";
      const how = question.multiple ? "Pick one or more, with commas" : "Pick one";
      return `${how}${question.allowFreeform ? ", or type your own answer" : ""}. Enter alone skips.\n`;
    }
    case "form":
    case "checkpoint":
      return "";
  }
}
