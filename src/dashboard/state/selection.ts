import { setting, visit } from "./link.js";

const TOPIC = "topic:";

/** The id of the item or topic in the detail panel. Every view shares it. */
export function selection(): string | undefined {
  return setting("item");
}

export function select(id: string | undefined): void {
  visit({ item: id });
}

export function idOfTopic(topic: string): string {
  return TOPIC + topic;
}

export function topicOfId(id: string): string | undefined {
  return id.startsWith(TOPIC) ? id.slice(TOPIC.length) : undefined;
}
