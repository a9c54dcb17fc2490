import type { ItemPages } from "../log/transcript";
import type { Viewer } from "../protocol/access";
import type { ChatState } from "../protocol/types";

const encoder = new TextEncoder();

/** A chat's state as JSON. Items that are yet to be read are read as the reader takes them. */
export function stateResponse(
  state: ChatState,
  pages: ItemPages,
  viewer: Viewer,
  report: (error: unknown) => void,
): Response {
  if (Array.isArray(pages)) return Response.json(viewer.state({ ...state, items: pages.flat() }));

  const pieces = jsonPieces(state, pages, viewer);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const { done, value } = await pieces.next();
        if (done) controller.close();
        else controller.enqueue(encoder.encode(value));
      } catch (error) {
        // The status has been sent, so only a broken body can tell the reader.
        report(error);
        controller.error(error);
      }
    },
  });
  return new Response(body, { headers: { "content-type": "application/json" } });
}

async function* jsonPieces(state: ChatState, pages: ItemPages, viewer: Viewer): AsyncGenerator<string> {
  const { items, ...rest } = viewer.state(state);
  yield `${JSON.stringify(rest).slice(0, -1)},"items":[`;
  let separator = "";
  for await (const page of pages) {
    if (!page.length) continue;
    yield separator + JSON.stringify(viewer.state({ ...state, items: page }).items).slice(1, -1);
    separator = ",";
  }
  yield "]}";
}
