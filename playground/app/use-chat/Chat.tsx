"use client";
import { useChat } from "@ai-sdk/react";
import { useChatQuestions, whenAnswered } from "askback/ai-sdk/react";
import { Markdown, QuestionCard } from "askback/react";
import { DefaultChatTransport } from "ai";
import { useState, type FormEvent } from "react";

const transport = new DefaultChatTransport({ api: "/api/use-chat" });

export function Chat() {
  const chat = useChat({ id: "playground", transport, sendAutomaticallyWhen: whenAnswered });
  const { questionsOf, answer, decline, send } = useChatQuestions(chat);
  const [draft, setDraft] = useState("I would like a pizza.");

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!draft.trim()) return;
    void send(draft);
    setDraft("");
  }

  return (
    <>
      <div className="messages" role="region" aria-label="Messages" tabIndex={0}>
        <div>
          {chat.messages.length === 0 && (
            <p className="hint">Send a message. When a card appears, click an answer or type instead.</p>
          )}
          {chat.messages.map((message) => (
            <div key={message.id} className="message" data-role={message.role}>
              {message.parts.map((part, index) =>
                part.type === "text" ? (
                  <Markdown key={index} text={part.text} />
                ) : (
                  questionsOf(part).map((question) => (
                    <QuestionCard
                      key={question.id}
                      question={question}
                      onAnswer={answer}
                      onDecline={decline}
                    />
                  ))
                ),
              )}
            </div>
          ))}
          {chat.error && (
            <p className="fault" role="alert">
              {chat.error.message}
            </p>
          )}
        </div>
      </div>
      <form className="compose" onSubmit={submit}>
        <input
          aria-label="Message"
          placeholder="Write a message"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button>Send</button>
      </form>
    </>
  );
}
