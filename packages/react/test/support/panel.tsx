import { cleanup, configure, render } from "@testing-library/react";
import { defineAgent, memoryStore } from "askback";
import { AskbackProvider } from "askback/react";
import { createAgentServer } from "#core/server/server";
import { scriptedModel } from "askback/testing";
import { StrictMode } from "react";
import { onTestFinished, vi } from "vitest";
import "../../src/styles/index.css";

configure({ asyncUtilTimeout: 30_000 });

const wrapper = ({ children }) => (
  <StrictMode>
    <AskbackProvider inputGuardMs={0}>{children}</AskbackProvider>
  </StrictMode>
);

export const show = (element) => showIn(wrapper, element);

export const showWithoutProvider = (element) => showIn(StrictMode, element);

function showIn(wrapper, element) {
  const view = render(element, { wrapper });
  // Chats change by themselves, as they do in an app.
  globalThis.IS_REACT_ACT_ENVIRONMENT = false;
  onTestFinished(cleanup);
  return view;
}

export const askDatabase = {
  toolCalls: [{ name: "ask_user", input: { question: "Which database?", choices: ["Postgres", "SQLite"] } }],
};

export const scriptedAgent = (steps, options = {}) =>
  defineAgent({
    name: "assistant",
    instructions: "",
    model: scriptedModel(steps),
    humanInput: true,
    ...options,
  });

/** A real server inside the page. The `user` header signs in, and `intercept` stands in for the network. */
export function serve(agent = scriptedAgent(() => ({ text: "Hello." }))) {
  const server = createAgentServer({
    basePath: "/api",
    agents: [agent],
    store: memoryStore(),
    authorize(request) {
      const id = request.headers.get("user") ?? "ann";
      return id === "nobody" ? null : id;
    },
  });
  onTestFinished(() => server.close());
  const requests = [];
  const wire = {
    server,
    requests,
    intercept: (_request, pass) => pass(),
    streams: () => requests.filter(({ url }) => url.includes("/events")),
    openStreams: () => wire.streams().filter(({ signal }) => !signal.aborted),
    async fetch(url, init) {
      const request = { url, user: init.headers.get("user"), signal: init.signal, body: init.body };
      requests.push(request);
      return wire.intercept(request, (to = url) => server.fetch(new Request(to, init)));
    },
  };
  return wire;
}

export function setHidden(hidden) {
  const spy = vi.spyOn(document, "hidden", "get").mockReturnValue(hidden);
  onTestFinished(() => spy.mockRestore());
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}

export const frames = () =>
  new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));

/** Renders a hook, and keeps everything that it returned. */
export function showHook(useHook, props) {
  const results = [];
  function Probe({ props }) {
    results.push(useHook(props));
    return null;
  }
  const view = show(<Probe props={props} />);
  return {
    results,
    now: () => results.at(-1),
    rerender: (props) => view.rerender(<Probe props={props} />),
    unmount: view.unmount,
  };
}
