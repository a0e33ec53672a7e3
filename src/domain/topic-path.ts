/** One spelling for each topic: "Life / Pet care/" is "life/pet_care". Gives `undefined` for an empty path. */
export function topicPath(written: string): string | undefined {
  return written.split("/").map(slotName).filter(Boolean).join("/") || undefined;
}

export function slotName(written: string): string | undefined {
  return written.normalize("NFC").trim().toLowerCase().replace(/\s+/g, "_") || undefined;
}

export function parentOf(topic: string): string | undefined {
  return topic.includes("/") ? topic.slice(0, topic.lastIndexOf("/")) : undefined;
}

/** The last step of a path, in words: "pet care" for "life/pet_care". */
export function labelOf(topic: string): string {
  return topic.slice(topic.lastIndexOf("/") + 1).replaceAll("_", " ");
}

/** Whether a path is `ancestor` or goes on from it. */
export function isWithin(topic: string, ancestor: string): boolean {
  return topic === ancestor || topic.startsWith(`${ancestor}/`);
}
