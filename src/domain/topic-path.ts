/** One spelling for each topic: "Life / Pet care/" is "life/pet_care". Gives `undefined` for an empty path. */
export function topicPath(written: string): string | undefined {
  return written.split("/").map(slotName).filter(Boolean).join("/") || undefined;
}

export function slotName(written: string): string | undefined {
  return written.normalize("NFC").trim().toLowerCase().replace(/\s+/g, "_") || undefined;
}
