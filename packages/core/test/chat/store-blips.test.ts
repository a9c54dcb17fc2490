import { memoryStore } from "askback";
import { expect, test, vi } from "vitest";
import { openChat } from "../support/chats";
import { scripted } from "../support/external";

/** A store that refuses one write: the first with an event that has this text. */
function failingOnceAt(text) {
  const store = memoryStore();
  const failures = [new Error("Down")];
  const write = (key, given) =>
    failures.length && JSON.stringify(given.events).includes(text)
      ? Promise.reject(failures.pop())
      : store.write(key, given);
  return { ...store, write };
}

test.each(["First.", "look_up", "Found", "Last."])(
  "what a turn shows is whole and in order, although the write of %j fails once",
  async (failing) => {
    const { agent } = scripted([
      ({ text, tool }) => {
        text("First.");
        tool({ id: "a", name: "look_up" });
        tool({ id: "a", status: "done", output: "Found" });
        text("Last.");
        return {};
      },
    ]);
    const onError = vi.fn();
    const chat = openChat({ agent, store: failingOnceAt(failing), onError });
    await chat.run("Go");
    expect(onError).toHaveBeenCalledOnce();
    expect(chat.getState().items).toMatchObject([
      { text: "Go" },
      { text: "First.", state: "done" },
      { name: "look_up", status: "done", output: "Found" },
      { text: "Last.", state: "done" },
    ]);
  },
);
