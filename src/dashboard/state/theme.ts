import { effect, signal } from "@preact/signals";

const KEY = "eventmem.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function preferred(): string {
  return localStorage.getItem(KEY) ?? (systemIsDark.matches ? "dark" : "light");
}

export const theme = signal(preferred());

systemIsDark.addEventListener("change", () => {
  theme.value = preferred();
});
effect(() => document.documentElement.setAttribute("data-theme", theme.value));

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  if ((theme.value === "dark") === systemIsDark.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, theme.value);
}
