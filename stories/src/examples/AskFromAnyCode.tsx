"use client";
import { Modal, useAskUser } from "askback/react";
import { useState } from "react";

export function AskFromAnyCode() {
  const asker = useAskUser();
  const [reply, setReply] = useState("");

  async function ask() {
    const question = await asker.ask({ text: "Which colour?", choices: ["Red", "Blue"] });
    setReply(question.status === "answered" ? `You chose ${question.answer}.` : "You gave no answer.");
  }
  return (
    <div>
      <button onClick={ask}>Ask from the page’s own code</button> <output>{reply}</output>
      <Modal chat={asker} />
    </div>
  );
}
