import type { Metadata } from "next";
import { Chat } from "./Chat";
import "./use-chat.css";

export const metadata: Metadata = { title: "askback with useChat" };

export default function Page() {
  return (
    <main className="use-chat">
      <div className="toolbar">
        <h1>askback with the AI SDK&apos;s useChat</h1>
        <a href="/">Back to the playground</a>
      </div>
      <p className="model" data-scripted>
        <strong>Scripted model</strong> It follows a fixed script. There is no askback server here, so a
        reload empties the chat.
      </p>
      <Chat />
    </main>
  );
}
