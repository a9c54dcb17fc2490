import { defaultApprovalText } from "#core/question/default-text";

export interface ApprovalWording {
  text: string;
  tool: string;
  title?: string;
}

/** An approval's own text. Only where that is askback's default is it written anew, around the tool's name. */
export function approvalWording(
  question: ApprovalWording,
  write: (name: string) => string,
  quotes = "“”",
): string {
  if (question.text !== defaultApprovalText(question)) return question.text;
  // The result is Markdown, and a title may come from somebody else's server.
  const title = question.title?.replace(/[\\`*_~[\]<]/g, "\\$&");
  return write(title ? `${quotes[0]}${title}${quotes[1]}` : `\`${question.tool}\``);
}
