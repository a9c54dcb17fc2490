import { AskbackError, report } from "../errors";
import { actOnQuestion, decideQuestion, firstAgentFor } from "../host/actions";
import { eraseUnreadable } from "../host/erase-unreadable";
import { isUnreadable } from "../host/forget";
import type { Host } from "../host/host";
import type { Session } from "../host/session";
import { fromStore } from "../log/pages";
import { Transcript } from "../log/transcript";
import { erase, type Decision } from "../log/verbs";
import { maySee, viewerOf } from "../protocol/access";
import type { ChatKey, ChatSummary, InboxEntry, User } from "../protocol/types";
import type { AnswerResult } from "../question/types";
import { findAgent } from "../run/definition";
import { isDamagedLog } from "../stores/errors";
import { writeCursor, type Page } from "./input";
import type { ServerOptions } from "./options";

/** As it is after whatever has fallen due. */
export const currentQuestion = (session: Session, id: string) =>
  actOnQuestion(session, id, (tx) => tx.ledger.questions.get(id)?.question);

/** What the routes and the channels can do, apart from HTTP. */
export class Service {
  isClosed = false;

  constructor(
    readonly host: Host,
    private readonly keepAlive: ServerOptions["waitUntil"],
  ) {}

  waitUntil = (work: Promise<unknown>): void => {
    const guarded = work.catch(report);
    try {
      this.keepAlive?.(guarded);
    } catch (error) {
      // What was asked for has been recorded, so the request must not fail now.
      report(error);
    }
  };

  /** A fault of the store goes to `onError`. Any other, such as a throw in `authorize`, has no source there. */
  report(error: unknown, where: Partial<ChatKey>): void {
    const isStoreFault =
      isDamagedLog(error) || (error instanceof AskbackError && error.code === "store_failed");
    if (isStoreFault) this.host.runtime.report(error, { source: "store", ...where });
    else report(error);
  }

  checkOpen(): void {
    if (this.isClosed) throw new AskbackError("closed", "This server is shutting down. Try again.");
  }

  /** Any read may take up a run whose deadline fell due, so every use keeps the process alive for it. */
  async withChat<T>(key: ChatKey, task: (session: Session) => Promise<T>): Promise<T> {
    this.checkOpen();
    return this.host.with(key, (session) => task(session).finally(() => this.waitUntil(session.untilIdle())));
  }

  /** Like `withChat`, for the app's own code, which may call from outside any request. */
  forApp = async <T>(key: ChatKey, task: (session: Session) => Promise<T>): Promise<T> => {
    this.checkOpen();
    return this.host.with(key, (session) => task(session).finally(() => this.keepAliveFor(session)));
  };

  keepAliveFor = (session: Session): void => {
    try {
      if (session.isAtWork) this.keepAlive?.(session.untilIdle());
    } catch {
      // Next's `after` throws outside a request, where there is no response to outlive.
    }
  };

  /**
   * Keeps a session in use until the returned function is called. A deadline may resume a run at any time
   * meanwhile, when it is too late to call `waitUntil`, so the process is kept alive from now on.
   */
  keepOpen(session: Session): () => void {
    const release = session.use();
    let finish = () => {};
    const finished = new Promise<void>((resolve) => (finish = resolve));
    this.waitUntil(
      finished.then(async () => {
        try {
          // This waits behind an append that is under way, and which may yet start a run.
          if (session.isOpen) await session.sync();
        } finally {
          release();
        }
        await session.untilIdle();
      }),
    );
    return finish;
  }

  /** Its items are read as they are wanted, which needs no session. */
  transcript(user: User, key: ChatKey): Promise<{ transcript: Transcript; agent: string }> {
    return this.withChat(key, async (session) => {
      await session.sync();
      const { ledger, state } = session.log;
      const agent = ledger.hasRun ? state.agent : this.#startingAgent(user, ledger.agent);
      return { transcript: new Transcript(session.log), agent };
    });
  }

  /** The agent that a first message would go to: the one that was chosen, if it is this user's to use. */
  #startingAgent(user: User, chosenName?: string): string {
    const { runtime } = this.host;
    const chosen = findAgent(runtime.agents, chosenName);
    const isAllowed = user.agents?.some((name) => findAgent(runtime.agents, name) === chosen) ?? true;
    return (chosen && isAllowed ? chosen : firstAgentFor(runtime, user))?.name ?? "";
  }

  async erase(user: User, key: ChatKey): Promise<void> {
    const { store } = this.host.runtime;
    const firstAgent = this.#startingAgent(user);
    try {
      await this.withChat(key, (session) => session.act((tx) => erase(tx, firstAgent)));
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      this.report(error, key);
      await eraseUnreadable(store, key, firstAgent);
    }
  }

  /** `seq` is given only to the owner of the chat. */
  async decide(user: User, id: string, decision: Decision): Promise<{ result: AnswerResult; seq?: number }> {
    const key = await this.locate(id);
    if (!key) return { result: { ok: false, reason: "unknown" } };
    return this.withChat(key, async (session) => {
      const result = await decideQuestion(session, user, id, decision);
      return { result, seq: user.id === key.userId ? session.log.state.seq : undefined };
    });
  }

  async question(user: User, id: string): Promise<InboxEntry | undefined> {
    const key = await this.locate(id);
    if (!key) return undefined;
    const question = await this.withChat(key, (session) => currentQuestion(session, id));
    if (!question || !maySee(user, question, key)) return undefined;
    return { chatId: key.chatId, question: viewerOf(user, key).question(question) };
  }

  async chats(user: User, { limit, after }: Page): Promise<{ chats: ChatSummary[]; next?: string }> {
    const { store } = this.host.runtime;
    await this.settleDue(user);
    const rows = await fromStore(() => store.chats(user.id, limit + 1, after));
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return { chats: rows.slice(0, limit), next: last && writeCursor([last.updatedAt, last.id]) };
  }

  async grants(user: User) {
    const stored = await fromStore(() => this.host.runtime.store.grants(user.id));
    return stored.map(({ id, agentPath, tool, scope, grantedAt }) => ({
      id,
      agent: agentPath.join("/"),
      tool,
      scope,
      grantedAt,
    }));
  }

  revokeGrant(user: User, id: string): Promise<boolean> {
    return fromStore(() => this.host.runtime.store.revokeGrant(user.id, id));
  }

  /** For a read that does not open its chats: those of one owner, or anyone's. A longer backlog is left to `tick`. */
  async settleDue(owner?: User): Promise<void> {
    const due = await this.host.ticker.someDue(100);
    const keys = due.filter(({ userId }) => !owner || userId === owner.id);
    this.checkOpen();
    // One chat that fails must not fail a list of many. It stays due, so `tick` reports it.
    await Promise.allSettled(keys.map((key) => this.withChat(key, (session) => session.sync())));
  }

  locate(id: string): Promise<ChatKey | undefined> | undefined {
    // Ours are letters and digits, so nothing else needs to reach the store.
    return /^[A-Za-z0-9]+$/.test(id) ? fromStore(() => this.host.runtime.store.locate(id)) : undefined;
  }
}
