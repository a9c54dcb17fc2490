import { ar, de } from "askback/locales";
import { AskbackProvider, QuestionBatch, QuestionCard } from "askback/react";
import { expect, fn, waitFor } from "storybook/test";
import { ready } from "./card-story";
import { page } from "./docs/page";
import { Code, element, IMPORT_QUESTION, literal, moduleOf, sampleQuestions } from "./docs/snippet";
import { closed, form } from "./questions";
import { setUp } from "./rich-questions";

const LABELS = { English: undefined, de, ar };
const questions = setUp.slice(0, 2);
const fields = { budget: form.schema.properties.budget, start: form.schema.properties.start };
const receipt = closed(form, "answered", {
  schema: { type: "object", properties: fields },
  answer: { budget: 1250.5, start: "2030-03-01" },
});
const onAnswer = fn().mockName("onAnswer");

function snippet({ labels, ...props }) {
  const isTranslated = Boolean(LABELS[labels]);
  const children =
    "<QuestionCard question={receipt} />\n<QuestionBatch questions={questions} onAnswer={console.log} />";
  return moduleOf({
    uses: ["AskbackProvider", "QuestionBatch", "QuestionCard"],
    imports: [IMPORT_QUESTION, ...(isTranslated ? [`import { ${labels} } from "askback/locales";`] : [])],
    jsx: element("AskbackProvider", {
      labels: isTranslated ? new Code(labels) : undefined,
      ...props,
      children: new Code(children),
    }),
    data: `const receipt: Question = ${literal(receipt)};\n\n${sampleQuestions(questions)}`,
  });
}

/** Providers nest. A model wrote the German and Arabic labels, and no native speaker has checked them. */
const meta = {
  title: "AskbackProvider",
  ...page(AskbackProvider, {
    controls: {
      labels: { control: "inline-radio", options: Object.keys(LABELS) },
      locale: { control: "select", options: ["en-US", "en-GB", "de", "fr", "ar-EG"] },
      dir: { control: "inline-radio", options: ["ltr", "rtl"] },
      inputGuardMs: { control: { type: "number", min: 0, step: 500 } },
      batches: "boolean",
    },
    snippet,
  }),
  render: ({ labels, ...props }) => (
    // The guard acts when a card appears, so the key shows the cards anew.
    <AskbackProvider key={props.inputGuardMs} labels={LABELS[labels]} {...props}>
      <div className="column">
        <QuestionCard question={receipt} />
        <QuestionBatch questions={questions} onAnswer={onAnswer} />
      </div>
    </AskbackProvider>
  ),
  play: ready,
};
export default meta;

export const German = {
  args: { labels: "de", locale: "de", batches: true },
  play: async ({ canvasElement }) => {
    await ready();
    await waitFor(() => expect(canvasElement).toHaveTextContent("1.250,5"));
  },
};

export const Arabic = { args: { labels: "ar", locale: "ar-EG", dir: "rtl" } };

export const ACardForEachQuestion = {
  args: { batches: false },
  play: async ({ canvasElement }) => {
    await ready();
    await expect(canvasElement.querySelectorAll("[data-askback=form]")).toHaveLength(2);
  },
};
