import { useContext, useEffect, useRef, useState } from "react";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { Viewport } from "./Scroller";

/** A page is asked for while the top is still this far away, so that it is mostly there in time. */
const AHEAD = "600px 0px 0px";

/** For items that are loaded, but not drawn yet. */
export function ShowEarlier({ onShow }: { onShow: () => void }) {
  const labels = useLabels(panelLabels);
  const viewport = useContext(Viewport);
  function show() {
    // The button is about to be far above, or gone.
    viewport?.current?.focus({ preventScroll: true });
    onShow();
  }
  return (
    <button type="button" data-askback="button" data-variant="quiet" onClick={show}>
      {labels.showEarlier}
    </button>
  );
}

/** A box with no limit on its height grows with each page and keeps its top in view, so it would load them all. */
const growsWithoutEnd = (box: Element) =>
  box.scrollHeight <= box.clientHeight && box.clientHeight > innerHeight;

interface LoadEarlierProps {
  /** Changes when a page has come. */
  firstId: string | undefined;
  load: () => Promise<void>;
}

/** Loads a page when the reader comes near, or presses it. After a failure it waits to be pressed. */
export function LoadEarlier({ firstId, load }: LoadEarlierProps) {
  const labels = useLabels(panelLabels);
  const viewport = useContext(Viewport);
  const root = useRef<HTMLDivElement>(null);
  const [attempt, setAttempt] = useState<{ firstId?: string; status: "loading" | "failed" }>();
  const status = attempt?.firstId === firstId ? attempt?.status : undefined;

  async function start() {
    if (status === "loading") return;
    const started = { firstId, status: "loading" } as const;
    setAttempt(started);
    try {
      await load();
      setAttempt((current) => (current === started ? undefined : current));
    } catch {
      setAttempt({ firstId, status: "failed" });
    }
  }

  const onNear = useRef(start);
  useEffect(() => {
    onNear.current = start;
  });
  const hasFailed = status === "failed";
  useEffect(() => {
    const box = viewport?.current;
    // jsdom has no observer.
    if (!box || hasFailed || typeof IntersectionObserver === "undefined") return;
    const observer = new IntersectionObserver(
      (entries) => {
        if (entries.at(-1)?.isIntersecting && !growsWithoutEnd(box)) void onNear.current();
      },
      { root: box, rootMargin: AHEAD },
    );
    // It reports at once, so a page that leaves the top near is followed by the next.
    observer.observe(root.current as Element);
    return () => observer.disconnect();
  }, [viewport, firstId, hasFailed]);

  const words = { idle: labels.showEarlier, loading: labels.loading, failed: labels.retryFailed };
  return (
    <div ref={root} data-askback="panel-earlier" data-state={status ?? "idle"}>
      {hasFailed && <span role="alert">{labels.earlierFailed}</span>}
      <button
        type="button"
        data-askback="button"
        data-variant={hasFailed ? undefined : "quiet"}
        aria-disabled={status === "loading"}
        onClick={start}
      >
        {words[status ?? "idle"]}
      </button>
    </div>
  );
}
