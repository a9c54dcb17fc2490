import { useGrants } from "askback/react";
import { expect, waitFor } from "storybook/test";
import { hookPage, withCode } from "../docs/page";
import { AlwaysAllowed } from "../examples/AlwaysAllowed";
import alwaysAllowedCode from "../examples/AlwaysAllowed?raw";
import { walk } from "../live";

/** Stands in for the server's two routes. */
function sampleServer() {
  let grants = [
    { id: "pages", agent: "researcher", tool: "fetch_page", scope: "docs.example.com", grantedAt: 0 },
    { id: "reminders", agent: "billing", tool: "send_reminder", grantedAt: 0 },
  ];
  async function fetch(url: string, { method }: RequestInit) {
    if (method !== "DELETE") return Response.json({ grants });
    grants = grants.filter(({ id }) => !url.endsWith(`/${id}`));
    return new Response(null, { status: 204 });
  }
  return { api: "/api/agent", fetch };
}

/** Use it for a settings page. The list here is sample data. */
const meta = { title: "Hooks/useGrants", ...hookPage(useGrants) };
export default meta;

export const InSettings = {
  ...withCode(alwaysAllowedCode),
  render: () => <AlwaysAllowed server={sampleServer()} />,
  play: walk(async ({ canvas, userEvent }) => {
    await userEvent.click((await canvas.findAllByRole("button", { name: "Revoke" }))[0]);
    await waitFor(() => expect(canvas.queryByText("fetch_page")).toBeNull());
    await expect(canvas.getByText("send_reminder")).toBeVisible();
  }),
};
