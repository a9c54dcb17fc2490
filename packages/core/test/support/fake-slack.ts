import { createHmac } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

export const TOKEN = "xoxb-test";
export const SIGNING_SECRET = "signing-secret";

/** Every object in a value, itself included. */
export function nodesOf(value) {
  if (typeof value !== "object" || !value) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(nodesOf)];
}

/** What a person would read: Slack decodes these three entities and no others. */
export const shownIn = (blocks) =>
  nodesOf(blocks)
    .filter(({ type }) => type === "plain_text")
    .map(({ text }) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"))
    .join("");

export const buttonsOf = (message) => nodesOf(message.blocks).filter(({ type }) => type === "button");

const unique = (values) => new Set(values).size === values.length;
const within = (list, most) => list === undefined || (list.length >= 1 && list.length <= most);

/** The limits of Slack's Block Kit reference. */
function fitsBlockKit(blocks, most) {
  const fits = (node) => {
    const { type, text, elements, options, option_groups: groups, initial_option, initial_options } = node;
    if (type === "plain_text" || type === "mrkdwn") return within(text, 3000);
    if (type === "button") return within(text.text, 75) && within(node.value, 2000) && within(node.url, 3000);
    if (type === "actions") return within(elements, 25) && unique(elements.map((e) => e.action_id));
    if (type === "context") return within(elements, 10);
    if (type === "input") return within(node.label.text, 2000) && within(node.hint?.text, 2000);
    if (!options && !groups) return true;
    const all = (options ?? groups.flatMap((group) => group.options)).map((o) => JSON.stringify(o));
    return (
      within(options, type === "checkboxes" || type === "radio_buttons" ? 10 : 100) &&
      within(groups, 100) &&
      within(initial_options, Infinity) &&
      (options ?? []).every((o) => within(o.text.text, 75) && within(o.value, 150)) &&
      [initial_option ?? [], initial_options ?? []].flat().every((o) => all.includes(JSON.stringify(o)))
    );
  };
  return (
    within(blocks, most) && unique(blocks.flatMap((b) => b.block_id ?? [])) && nodesOf(blocks).every(fits)
  );
}

/** Slack's Web API on loopback, as far as the channel uses it, written from Slack's documentation. */
export async function fakeSlack() {
  const slack = {
    messages: [],
    replies: [],
    archived: new Set(),
    views: [],
    ephemerals: [],
    refused: [],
    rateLimited: 0,
    triggers: new Set(),
  };

  function messageError({ text, blocks }) {
    if (!fitsBlockKit(blocks, 50)) return "invalid_blocks";
    if (text.length > 4000) return "msg_too_long";
    // Not documented: users of Slack's own SDK report it from about this size.
    if (JSON.stringify(blocks).length > 13_000) return "msg_blocks_too_long";
  }

  function handle(method, body) {
    if (method === "chat.postEphemeral") return void slack.ephemerals.push(body);
    if (method === "views.open") {
      const { view } = body;
      if (!slack.triggers.delete(body.trigger_id)) return { error: "invalid_trigger_id" };
      if (JSON.stringify(view).length > 250_000) return { error: "view_too_large" };
      const fits =
        fitsBlockKit(view.blocks, 100) && within(view.title.text, 24) && within(view.submit.text, 24);
      return fits ? void slack.views.push(view) : { error: "invalid_arguments" };
    }
    if (slack.archived.has(body.channel)) return { error: "is_archived" };
    if (body.thread_ts) return void slack.replies.push(body);
    const error = messageError(body);
    if (error) return { error };
    if (method === "chat.postMessage") {
      const where = { channel: body.channel.replace(/^U/, "D"), ts: `1.${slack.messages.length}` };
      slack.messages.push({ ...body, ...where });
      return where;
    }
    const message = slack.messages.find(({ channel, ts }) => channel === body.channel && ts === body.ts);
    return message ? void Object.assign(message, body) : { error: "message_not_found" };
  }

  const server = createServer(async (request, response) => {
    const body = JSON.parse(await readText(request));
    if (slack.rateLimited-- > 0)
      return void response.writeHead(429, { "retry-after": "30" }).end('{"ok":false,"error":"ratelimited"}');
    const authorized = request.headers.authorization === `Bearer ${TOKEN}`;
    const result = authorized ? handle(request.url.slice("/api/".length), body) : { error: "invalid_auth" };
    if (result?.error) slack.refused.push(result.error);
    response.end(JSON.stringify({ ok: !result?.error, ...result }));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return Object.assign(slack, {
    apiUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api`,
    close: () => server.close().closeAllConnections(),

    /** The payload for a click on the button with this label. */
    click(message, label, user) {
      const { action_id, value } = buttonsOf(message).find((button) => shownIn(button) === label);
      const trigger_id = crypto.randomUUID();
      slack.triggers.add(trigger_id);
      return {
        type: "block_actions",
        user: { id: user, team_id: "T1" },
        team: { id: "T1" },
        trigger_id,
        container: { type: "message", channel_id: message.channel, message_ts: message.ts },
        actions: [{ type: "button", action_id, value }],
      };
    },

    /** The payload for sending a dialog, with entries by the label of their input. */
    submit(view, entries, user) {
      const inputs = view.blocks.filter(({ type }) => type === "input");
      const values = inputs.map(({ block_id, label, element }) => {
        const entry = entries[shownIn(label)] ?? null;
        const options = element.options ?? element.option_groups?.flatMap((group) => group.options);
        const picked = options?.filter((option) => [entry].flat().includes(shownIn(option)));
        const state = {
          static_select: { selected_option: picked?.[0] ?? null },
          multi_static_select: { selected_options: picked },
          checkboxes: { selected_options: picked },
          datepicker: { selected_date: entry },
          datetimepicker: { selected_date_time: entry },
        }[element.type] ?? { value: entry };
        return [block_id, { [element.action_id]: { type: element.type, ...state } }];
      });
      return {
        type: "view_submission",
        user: { id: user, team_id: "T1" },
        team: { id: "T1" },
        view: { ...view, state: { values: Object.fromEntries(values) } },
      };
    },
  });
}

export function slackRequest(payload, { secret = SIGNING_SECRET, at = Date.now() } = {}) {
  const body = new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
  const timestamp = String(Math.floor(at / 1000));
  const signature = createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex");
  const headers = {
    "content-type": "application/x-www-form-urlencoded",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${signature}`,
  };
  return new Request("http://127.0.0.1/api/channels/slack", { method: "POST", headers, body });
}
