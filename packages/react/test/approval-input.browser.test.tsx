import { act, fireEvent, screen } from "@testing-library/react";
import { ApprovalCard, Modal } from "askback/react";
import { describe, expect, test, vi } from "vitest";
import { approval, button, loadExtrasFirst, part, show } from "./card-helpers";

loadExtrasFirst();

const fill = (label, value) => fireEvent.change(screen.getByLabelText(label), { target: { value } });
const click = (name) => act(async () => button(name).click());

describe("the view", () => {
  test.each([
    ["a variation selector", "a\u{e0101}b", "aU+E0101b"],
    ["a selector after a letter", "a\ufe0fb", "aU+FE0Fb"],
    ["a Hangul filler", "a\u3164b", "aU+3164b"],
    ["a blank Braille cell", "a\u2800b", "aU+2800b"],
    ["a joiner in a Latin word", "pay\u200dpal", "payU+200Dpal"],
    ["a run of joiners", "م\u200c\u200cن", "م\u200cU+200Cن"],
    ["a lone carriage return", "a\rb", "aU+000Db"],
    ["half a surrogate pair", "a\ud800b", "aU+D800b"],
  ])("marks %s", (_, input, shown) => {
    show(<ApprovalCard question={approval({ input: [input] })} />);
    expect(part("items").textContent).toBe(shown);
  });

  test("leaves ordinary writing unmarked", () => {
    show(
      <ApprovalCard question={approval({ input: ["می\u200cخواهم", "👩🏽\u200d💻 ❤\ufe0f", "a\r\n\tb"] })} />,
    );
    expect(part("badge")).toBeNull();
  });

  test("quotes text that would pass for another type, or has spaces at an edge", () => {
    show(<ApprovalCard question={approval({ input: [false, "false", 5, "5", "/tmp ", "a b"] })} />);
    expect([...document.querySelectorAll("q")].map((q) => q.textContent)).toEqual(["false", "5", "/tmp "]);
  });

  test("keeps a deep value readable at 320 px", () => {
    let input = "rm -rf\u202e";
    for (let level = 0; level < 40; level++) input = level % 2 ? { next: input } : [input];
    show(<ApprovalCard question={approval({ input })} style={{ width: 320 }} />);
    const deepest = part("literal");
    expect(deepest.textContent).toContain('["rm -rfU+202E"]');
    expect(deepest.getBoundingClientRect().width).toBeGreaterThan(150);
    expect(part("body").scrollWidth).toBe(part("body").clientWidth);
  });

  test("in a modal, Approve comes after the end of the input", async () => {
    const input = { command: `ls${"\n".repeat(200)}rm -rf /` };
    show(<Modal chat={{ pending: [approval({ input })], answer: vi.fn(), decline: vi.fn() }} />);
    const approve = await screen.findByRole("button", { name: "Approve" });
    expect(approve.getBoundingClientRect().top).toBeGreaterThan(part("call").getBoundingClientRect().bottom);
    approve.focus();
    expect(approve.getBoundingClientRect().bottom).toBeLessThanOrEqual(innerHeight);
  });
});

describe("the editor", () => {
  async function edit(input, properties, required = []) {
    const onAnswer = vi.fn();
    const inputSchema = properties && { type: "object", properties, required };
    show(<ApprovalCard question={approval({ input, inputSchema })} onAnswer={onAnswer} />);
    await click("Edit");
    return async () => {
      await click("Approve");
      return onAnswer.mock.lastCall?.[1].input;
    };
  }

  test("keeps a file's indentation and last line break", async () => {
    const text = { type: "string" };
    const approve = await edit({ path: "a.py", body: "  x = 1\n" }, { path: text, body: text });
    fill("path", " b.py ");
    fill("body", "  x = 2\n");
    expect(await approve()).toEqual({ path: "b.py", body: "  x = 2\n" });
  });

  test("keeps Windows line ends, by editing as JSON", async () => {
    await edit({ body: "a\r\nb" }, { body: { type: "string" } });
    expect(screen.getByLabelText("Input as JSON").value).toContain(String.raw`a\r\nb`);
  });

  test("shows the end of a long address", async () => {
    await edit({ url: `https://example.com/${"a".repeat(200)}` }, { url: { type: "string", format: "uri" } });
    const field = screen.getByLabelText("url");
    expect(field.scrollWidth).toBe(field.clientWidth);
  });

  test("shows the default that a missing field will take", async () => {
    await edit({}, { force: { type: "boolean", default: true } });
    expect(screen.getByLabelText("force").checked).toBe(true);
  });

  test("refuses an emptied number that has a default", async () => {
    const approve = await edit({ limit: 5 }, { limit: { type: "number", default: 100 } });
    fill("limit", "");
    expect(await approve()).toBeUndefined();
    expect(screen.getByRole("alert").textContent).toBe("An answer is required.");
  });

  test("sends null for an emptied field that is required and nullable", async () => {
    const approve = await edit({ cc: "a" }, { cc: { type: ["string", "null"] } }, ["cc"]);
    fill("cc", "");
    expect(await approve()).toEqual({ cc: null });
  });

  test.each([
    ['{"id":12345678901234567891}', /too large/],
    ['{"id":1e999}', /too large/],
    ['{"a":{"id":1,"id":2}}', /twice/],
  ])("refuses %s, which parsing would change", async (text, message) => {
    const approve = await edit({ id: 1 });
    fill("Input as JSON", text);
    expect(await approve()).toBeUndefined();
    expect(screen.getByRole("alert").textContent).toMatch(message);
    fill("Input as JSON", String.raw`{"id":"12345678901234567891","a":{"id":1e20,"b":"\":"}}`);
    expect(await approve()).toEqual({ id: "12345678901234567891", a: { id: 1e20, b: '":' } });
  });
});
