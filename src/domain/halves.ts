export function halves<Part>(parts: readonly Part[]): [Part[], Part[]] {
  const middle = Math.ceil(parts.length / 2);
  return [parts.slice(0, middle), parts.slice(middle)];
}
