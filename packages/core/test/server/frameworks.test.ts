import { createHmac } from "node:crypto";
import { toNodeListener } from "askback/server";
import express from "express";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { say } from "../support/chats";
import { listen, remote, serve } from "./support";

test("OPTIONS answers a preflight, and allows only the listed origins", async () => {
  const allowedBy = async (options, origin) => {
    const headers = { origin, "access-control-request-method": "POST" };
    const request = new Request("http://localhost/api/chat/c/messages", { method: "OPTIONS", headers });
    const response = await serve([], {}, options).server.OPTIONS(request);
    expect(response.status).toBe(204);
    return response.headers.get("access-control-allow-origin");
  };
  const options = { allowedOrigins: ["http://app.test"] };
  expect(await allowedBy(options, "http://app.test")).toBe("http://app.test");
  expect(await allowedBy(options, "http://other.test")).toBe(null);
  expect(await allowedBy({}, "http://app.test")).toBe(null);
});

test.each([
  ["copy", (request) => new Request(request).headers.get("x-user")],
  ["clone", (request) => request.clone().headers.get("x-user")],
  ["read", (request) => request.text().then(() => request.headers.get("x-user"))],
])("authorize may %s its request, under Node's listener or not", async (_, authorize) => {
  const app = serve(() => say("Done"), {}, { authorize });
  const { origin } = await listen(toNodeListener(app.server));
  for (const chat of [remote({ api: `${origin}/api` }), app.connect()]) {
    expect(await chat.run("Go")).toMatchObject({ status: "completed", text: "Done" });
  }
});

test("authorize gets the very request that the framework made", async () => {
  class FrameworkRequest extends Request {
    cookies = { user: "ann" };
  }
  const { server } = serve([say("Done")], {}, { authorize: (request) => request.cookies.user });
  const init = { method: "POST", body: '{"text":"Go"}' };
  expect((await server.POST(new FrameworkRequest("http://localhost/api/chat/c/messages", init))).status).toBe(
    202,
  );
});

describe("a signed channel request behind Express", () => {
  const sign = (body) => createHmac("sha256", "secret").update(body).digest("hex");
  const channel = {
    name: "signed",
    deliver: async () => {},
    async receive(request) {
      const isSigned = sign(await request.text()) === request.headers.get("signature");
      return new Response(isSigned ? "Taken" : "Check the secret", { status: isSigned ? 200 : 401 });
    },
  };
  const BODIES = {
    json: ["application/json", '{ "answer": "caf\\u00e9" }'],
    urlencoded: ["application/x-www-form-urlencoded", "payload=%7B%22a%22%3A%22%2A+b%22%7D"],
  };

  async function behind(parser, [type, body]) {
    const { server } = serve([], {}, { channels: [channel] });
    const { origin } = await listen(express().use(parser).use("/api", toNodeListener(server)));
    return async (signature = sign(body)) => {
      const headers = { "content-type": type, signature };
      const response = await fetch(`${origin}/api/channels/signed`, { method: "POST", headers, body });
      return [response.status, await response.text()];
    };
  }

  test.each(Object.keys(BODIES))("names express.%s() and the way out, which works", async (name) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const sendParsed = await behind(express[name](), BODIES[name]);
    for (const [status, text] of [await sendParsed(), await sendParsed()]) {
      expect(status).toBe(401);
      expect(text).toContain(`express.${name}()`);
      expect(text).toContain("request.rawBody = bytes");
    }
    expect(logged).toHaveBeenCalledTimes(1);

    const verify = (request, _response, bytes) => {
      request.rawBody = bytes;
    };
    const send = await behind(express[name]({ verify }), BODIES[name]);
    expect(await send()).toEqual([200, "Taken"]);
    expect(await send("wrong")).toEqual([401, "Check the secret"]);
  });

  test.each([
    ["express.raw()", express.raw({ type: "*/*" }), BODIES.json],
    ["express.text()", express.text({ type: "*/*" }), BODIES.urlencoded],
    ["a parser of another type", express.json(), BODIES.urlencoded],
    ["express.json(), if it is compact", express.json(), ["application/json", '{"answer":"yes"}']],
  ])("works behind %s", async (_, parser, request) => {
    const send = await behind(parser, request);
    expect(await send()).toEqual([200, "Taken"]);
  });
});
