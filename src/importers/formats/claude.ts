import type { Place, Reading } from "../conversation.js";
import { BAD_RECORD, type Conversation, type Message, NOT_SPEECH, OTHER_BRANCH } from "../conversation.js";
import {
  type Fields,
  fieldsOf,
  firstId,
  firstName,
  isFields,
  listOf,
  textBlocks,
  textOf,
  withoutSpans,
} from "../fields.js";
import { branchTo, newestLeaf } from "./branch.js";
import type { JsonFormat } from "./json-format.js";
import { speakerOf } from "./roles.js";

function spokenText({ content, text }: Fields): string {
  const hasBlocks = listOf(content).length > 0 || textOf(content) !== "";
  const whole = hasBlocks ? textBlocks(content).join("\n") : textOf(text);
  // An artifact's tags are markup, but what they wrap was shown as part of the reply.
  return withoutSpans(whole, "antThinking").replace(/<\/?antArtifact\b[^<>]*>/g, "");
}

function currentBranch(messages: Fields[], pointer: unknown): Fields[] {
  const byId = new Map(messages.filter(({ uuid }) => uuid).map((message) => [message.uuid, message]));
  if (!messages.some((message) => byId.has(message.parent_message_uuid))) return messages;
  // A message from before branches were recorded follows the one above it.
  const above = new Map(messages.map((message, index) => [message, messages[index - 1]]));
  const parentOf = (message: Fields): Fields | undefined =>
    "parent_message_uuid" in message ? byId.get(message.parent_message_uuid) : above.get(message);
  const timeOf = (message: Fields): number => Date.parse(textOf(message.created_at));
  return branchTo(byId.get(pointer) ?? newestLeaf(messages, parentOf, timeOf), parentOf);
}

function readConversation(chat: Fields, place: Place, reading: Reading): Conversation {
  const entries = listOf(chat.chat_messages);
  const all = entries.filter(isFields);
  const branch = currentBranch(all, chat.current_leaf_message_uuid);
  reading.skip(BAD_RECORD, place, entries.length - all.length);
  reading.skip(OTHER_BRANCH, place, all.length - branch.length);
  const messages = branch.flatMap((message): Message[] => {
    const speaker = speakerOf(message.sender ?? message.role);
    if (speaker)
      return [{ place, ...speaker, text: spokenText(message), time: message.created_at, id: firstId(message.uuid) }];
    reading.skip(NOT_SPEECH, place);
    return [];
  });
  return { id: firstId(chat.uuid), title: firstName(chat.name), messages };
}

export const claude: JsonFormat = {
  name: "claude",
  recognises: (value) => Array.isArray(fieldsOf(value).chat_messages),
  async *read(records, reading): AsyncGenerator<Conversation> {
    for await (const { value, place } of records) {
      if (claude.recognises(value)) yield readConversation(fieldsOf(value), place, reading);
      else reading.skip(BAD_RECORD, place);
    }
  },
};
