import { LAST_USED } from "../rows";
import { NOBODY } from "./tombstone";

const CREATE_FORMAT_1 = `
  CREATE TABLE askback_format (version INTEGER NOT NULL);
  INSERT INTO askback_format VALUES (1);

  CREATE TABLE askback_chats (
    id INTEGER PRIMARY KEY,
    user_id TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    rev INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    work TEXT NOT NULL,
    wake_at INTEGER,
    title TEXT,
    status TEXT,
    updated_at INTEGER,
    UNIQUE (user_id, chat_id)
  );
  CREATE INDEX askback_chats_due ON askback_chats (wake_at) WHERE wake_at IS NOT NULL;
  CREATE INDEX askback_chats_recent ON askback_chats (user_id, updated_at, chat_id) WHERE updated_at IS NOT NULL;

  CREATE TABLE askback_events (
    chat INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (chat, seq)
  ) WITHOUT ROWID;

  CREATE TABLE askback_questions (
    id TEXT NOT NULL PRIMARY KEY,
    chat INTEGER NOT NULL,
    asked_at INTEGER NOT NULL,
    audience TEXT,
    question TEXT
  );
  CREATE INDEX askback_questions_chat ON askback_questions (chat);
  CREATE INDEX askback_questions_inbox ON askback_questions (audience, asked_at, id) WHERE audience IS NOT NULL;
`;

/** Every query of the first release names `user_id`, so renaming it stops a process that still runs. */
const UPGRADE_TO_FORMAT_2 = `
  UPDATE askback_format SET version = 2;
  ALTER TABLE askback_chats RENAME COLUMN user_id TO owner_id;
  ALTER TABLE askback_chats ADD COLUMN used_at INTEGER;
  CREATE INDEX askback_chats_unused ON askback_chats (${LAST_USED}) WHERE owner_id <> '${NOBODY}';

  CREATE TABLE askback_grants (
    id TEXT NOT NULL PRIMARY KEY,
    user_id TEXT NOT NULL,
    subject TEXT NOT NULL,
    granted_at INTEGER NOT NULL,
    UNIQUE (user_id, subject)
  );

  CREATE TABLE askback_index (
    chat INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (chat, name)
  ) WITHOUT ROWID;

  CREATE TABLE askback_erased (chat INTEGER PRIMARY KEY);
`;

/** The step at index n leads from format n to the next. A new file takes them all, so it cannot differ from an old one. */
export const STEPS = [CREATE_FORMAT_1, UPGRADE_TO_FORMAT_2];
