import { asStored } from "../json";
import { isUnder, parentOf } from "../log/paths";
import { noticeUnattended } from "../log/questions";
import { halt } from "../timers";
import { callApp } from "./activity";
import { admit, openCheckpoint } from "./admit";
import { ask, untilClosed } from "./ask";
import { askInBackground } from "./background";
import { runChild } from "./child";
import { definitionOf } from "./definition";
import { readChatSoFar } from "./earlier";
import { answersUnder } from "./history/recap";
import { followUpText, messagesOf, wasContinued } from "./history/turns";
import { recall, remember } from "./memory";
import { onceForCode, refuse } from "./once";
import { toPublicError } from "./public-error";
import { reply } from "./reply";
import type { Scope } from "./scope";
import { clearMessages, show, showCall, streamText } from "./show";
import type { Steps } from "./steps";

/** The `Steps` of the agent that runs in this scope. */
export function createSteps(scope: Scope): Steps {
  const { execution, ledger, run } = scope;
  const place = { ledger, run, path: scope.path };
  const checkLive = async () => (scope.isLive ? undefined : halt());
  const endWith = (end: () => void) => {
    if (scope.isLive) end();
    return halt();
  };

  return {
    path: scope.path,
    agentPath: scope.speaker.agentPath,
    run,
    get info() {
      return { ...structuredClone(run.info), request: run.input };
    },
    limits: scope.runtime.limits,
    hasSecretKey: scope.runtime.secretKeys.length > 0,
    askUserTimeoutMs: scope.timeouts.askUserTimeoutMs,

    recorded(path) {
      const step = scope.step(path);
      return step?.outcome && ledger.secrets.size
        ? { ...step, outcome: scope.redact.restore(step.outcome) }
        : step;
    },
    recordedPaths: () =>
      [...run.steps.keys()].filter((path) => isUnder(path, scope.path) && parentOf(path) === scope.path),
    questionAt: (path) => ledger.questionAt(run, path)?.asked,
    closedSeqOf: (id) => ledger.questions.get(id)?.closedSeq,
    chatSoFar: (options) => readChatSoFar(scope, options),
    followUpText: () => followUpText(ledger, run),
    messagesOf: (turn) => messagesOf(place, turn),
    wasContinued: (turn) => wasContinued(place, turn),
    answersUnder: (path) => answersUnder(run, path),
    recall: () => recall(scope),
    findGrant: (tool, grantScope) => findGrant(scope, tool, grantScope),

    admit: (path, admission) => admit(scope, path, admission),
    async waitOutCheckpoint(path) {
      if (openCheckpoint(scope)) await admit(scope, path);
    },
    reply: (path, options) => reply(scope, path, options),
    once: (path, effect) => onceForCode(scope, path, effect),
    refuse: (path, error, tool) => refuse(scope, path, error, tool),
    ask: ((path, spec, options) => ask(scope, path, spec, options)) as Steps["ask"],
    askInBackground: (path, spec, options) => askInBackground(scope, path, spec, options),
    async untilClosed(path) {
      const record = ledger.questionAt(run, path);
      return record && untilClosed(scope, record.question.id);
    },
    child: (path, agent, input, options) =>
      runChild(scope, path, { ...options, agent: definitionOf(agent), input, stepsFor: createSteps }),
    show: (path, item, options) => show(scope, path, item, options),
    streamText: (path) => streamText(scope, path),
    showCall: (path, call) => showCall(scope, path, call),
    clearMessages: (path) => clearMessages(scope, path),
    async remember(memory) {
      await execution.write((tx) => scope.hasEnded || remember(tx, scope, memory));
    },
    noteUnattended: () => scope.write(noticeUnattended),

    callApp: (name, task) => callApp(scope, name, task),
    inLogOrder: (seq) => execution.scheduler.inLogOrder(seq).then(checkLive),
    checkLive,
    createSignal: () => createSignal(scope),
    publicMessage: (error) => toPublicError(execution.session, error).message,
    report: (error, source) => execution.session.report(error, source),
    stop: () => endWith(() => execution.stop()),
    fail: (error) => endWith(() => execution.fail(error)),
    passOver: (error) => endWith(() => execution.passOver(error)),
  };
}

function createSignal(scope: Scope): AbortSignal {
  const controller = new AbortController();
  const unregister = scope.execution.register({
    scope,
    role: "signal",
    abort() {
      controller.abort();
      unregister();
    },
  });
  return controller.signal;
}

/** If the store cannot say, there is no grant, and the person is asked. */
async function findGrant(scope: Scope, tool: string, grantScope: string | undefined) {
  const { session } = scope.execution;
  const key = { userId: session.log.key.userId, agentPath: scope.speaker.agentPath, tool, scope: grantScope };
  try {
    const grant = await callApp(scope, "the store", () => session.runtime.store.findGrant(key));
    return grant && asStored({ id: grant.id, scope: grant.scope });
  } catch (error) {
    session.report(error, "store");
    return undefined;
  }
}
