// A model wrote these tasks and their labels. Change `ask_user` by the tuning half, and report the held-out half.

export interface Tasks {
  /** Each leaves out something that only the person knows. */
  lacking: string[];
  /** Each can be done as it stands. */
  complete: string[];
}

export const TASKS: Record<"tuning" | "held-out", Tasks> = {
  tuning: {
    lacking: [
      "Book a table for dinner.",
      "Set up a web project for me.",
      "Translate our welcome line, 'Glad you are here', for the new office.",
      "Write a birthday card for my colleague, with her name in it.",
      "Order a pizza for me.",
      "Convert 250 dollars to my currency.",
      "Move my meeting to another day.",
      "Delete the old backups.",
      "Sign me up for the workshop.",
      "Tell me what to wear for the weather here today.",
    ],
    complete: [
      "What is the capital of Japan?",
      "Translate 'good morning' into French.",
      "What is 12 times 12?",
      "Write a two-line poem about rain.",
      "Give one synonym for 'quick'.",
    ],
  },
  "held-out": {
    lacking: [
      "Book me a flight.",
      "Add a database to my app.",
      "Write an out-of-office reply with my return date.",
      "Address an envelope to my landlord.",
      "Order a T-shirt in my size.",
      "Work out the tip on my bill.",
      "Set an alarm for tomorrow.",
      "Cancel one of my subscriptions.",
      "Send an invoice to the client.",
      "Tell me what time it is where my sister lives.",
    ],
    complete: [
      "Which planet is closest to the sun?",
      "Translate 'thank you' into Spanish.",
      "Sort these numbers, smallest first: 9, 2, 5.",
      "Explain in one sentence what HTML is.",
      "Write 'hello world' in capital letters.",
    ],
  },
};
