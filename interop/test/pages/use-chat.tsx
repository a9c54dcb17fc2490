import { useChatQuestions, whenAnswered } from "askback/ai-sdk/react";
import { Modal, QuestionCard } from "askback/react";
import "askback/styles.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { useChat as useChat7 } from "@ai-sdk/react";
import { useChat as useChat6 } from "react3";

const options = new URLSearchParams(location.search);
const useChat = options.get("version") === "6" ? useChat6 : useChat7;
const saved = JSON.parse(sessionStorage.getItem("messages") ?? "[]");
const expose = (values) => Object.assign(window, values);

function Chat() {
  const chat = useChat({ messages: saved, sendAutomaticallyWhen: whenAnswered });
  const questions = useChatQuestions(chat);
  expose({ chat, questions });
  const parts = chat.messages.flatMap((message) => message.parts);
  const drawn = parts
    .flatMap(questions.questionsOf)
    .filter(({ status }) => status !== "pending" || !options.has("modal"));
  return (
    <>
      {drawn.map((question) => (
        <QuestionCard
          key={question.id}
          question={question}
          onAnswer={questions.answer}
          onDecline={questions.decline}
        />
      ))}
      {parts.map((part, index) => part.type === "text" && <p key={index}>{part.text}</p>)}
      {options.has("modal") && <Modal chat={questions} />}
    </>
  );
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <Chat />
  </StrictMode>,
);
