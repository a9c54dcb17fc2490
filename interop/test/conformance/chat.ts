import { fakeProvider } from "../../../packages/core/test/support/fake-provider";
import { until } from "../../../packages/core/test/processes/harness";

/** One strict provider for many chats. A chat's first message is its id, by which the provider finds its script. */
export async function scriptedProvider() {
  const chats = new Map();
  let callCount = 0;
  const provider = await fakeProvider(({ turns }) => {
    const chatId = turns.find(({ role }) => role === "user").text;
    const { script, requests } = chats.get(chatId);
    const reply = script[requests.push(turns) - 1];
    if (!reply) throw new Error(`The script of ${chatId} has no step left.`);
    const withId = (call) => ({ ...call, id: `call${String(++callCount).padStart(5, "0")}` });
    return reply.toolCalls ? { ...reply, toolCalls: reply.toolCalls.map(withId) } : reply;
  });
  return {
    ...provider,
    /** Gives the list of the histories that the model gets in this chat. */
    script(chatId, script) {
      chats.set(chatId, { script, requests: [] });
      return chats.get(chatId).requests;
    },
  };
}

/** A person's side of one chat, over HTTP. It follows the deployment across restarts. */
export function chatOn(deployment, chatId) {
  async function request(method, path, body?, api = deployment.api) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(api + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    return { status: response.status, body: text && JSON.parse(text) };
  }
  async function demand(method, path, body?) {
    const reply = await request(method, path, body);
    if (reply.status >= 300) throw new Error(`${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  const state = () => demand("GET", `/chat/${chatId}`);
  const isAtRest = ({ activeRun, pending, items }) =>
    activeRun ? !activeRun.working && pending.length > 0 : !items.some((item) => item.state === "queued");
  /** The state once the run has ended or waits for a person. */
  const settled = () => until(state, isAtRest);
  async function act(path, body?) {
    await demand("POST", path, body);
    return settled();
  }

  return {
    state,
    settled,
    tryAnswer: (question, answer?, api?) =>
      request("POST", `/questions/${question.id}/answer`, { answer }, api),
    send: (text) => act(`/chat/${chatId}/messages`, { text }),
    answer: (question, answer?) => act(`/questions/${question.id}/answer`, { answer }),
    decline: (question, feedback?) => act(`/questions/${question.id}/decline`, { feedback }),
    cancel: () => act(`/chat/${chatId}/cancel`),
    retry: () => act(`/chat/${chatId}/retry`),
  };
}
