export function abstractionOf(text: string): number {
  return /\b(?:loves?|prefers?|hates?|am an?|is an?)\b/.test(text)
    ? 0.9
    : /\b(?:every|usually)\b/.test(text)
      ? 0.5
      : 0.1;
}

export function importanceOf(text: string): number {
  return Math.min(0.8, 0.3 + text.length / 400);
}
