import { type Day, type Days, type Unit, unitAt } from "./calendar.js";
import type { DateCandidate, DateRule } from "./date-rule.js";

/** Spanish, Portuguese, French, Italian, German, Dutch, Russian, Arabic, Korean, Japanese and Chinese. */
const PHRASES: [Unit, number, string][] = [
  ["day", -2, "anteayer|anteontem|avant-hier|vorgestern|eergisteren|позавчера|그저께|一昨日|おととい|前天"],
  ["day", -1, "ayer|anoche|ontem|hier|ieri|gestern|gisteren|вчера|أمس|어제|昨日|昨夜|昨天|昨晚"],
  ["day", 0, "hoy|hoje|aujourd'hui|aujourd’hui|oggi|heute|vandaag|сегодня|اليوم|오늘|今日|今朝|今天|今晚"],
  ["day", 1, "mañana|amanhã|demain|domani|morgen|завтра|غدا|내일|明日|明天"],
  ["day", 2, "pasado mañana|depois de amanhã|après-demain|dopodomani|übermorgen|overmorgen|послезавтра|明後日|后天"],
  [
    "week",
    -1,
    "semana pasada|semana passada|semaine dernière|settimana scorsa|letzte woche|vorige week|на прошлой неделе|الأسبوع الماضي|지난주|先週|上周|上个星期",
  ],
  [
    "week",
    1,
    "próxima semana|semana que viene|semaine prochaine|prossima settimana|nächste woche|volgende week|на следующей неделе|الأسبوع القادم|다음 주|来週|下周|下个星期",
  ],
  [
    "month",
    -1,
    "mes pasado|mês passado|mois dernier|mese scorso|letzten monat|vorige maand|в прошлом месяце|지난달|先月|上个月",
  ],
  [
    "year",
    -1,
    "año pasado|ano passado|année dernière|anno scorso|letztes jahr|vorig jaar|в прошлом году|작년|去年|昨年",
  ],
];

const MEANINGS = new Map(
  PHRASES.flatMap(([unit, offset, phrases]) => phrases.split("|").map((phrase) => [phrase, { unit, offset }] as const)),
);
const SPACED_LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Arabic}]/u;
const FRENCH = /\b(?:je|j['’]ai|nous|suis|soir|matin|avec|elle|est|était|une)\b/;

/** "hier" is also German for "here", and "mañana" and "Morgen" are also the morning. */
function hasOtherSense(phrase: string, { before, after }: DateCandidate): boolean {
  if (phrase === "hier") return !FRENCH.test(`${before} ${after}`);
  if (phrase === "morgen") return /\b(?:guten|heute|gestern|am|jeden|goede) $/.test(before) || /^[!,]/.test(after);
  return phrase === "mañana" && /\b(?:la|esta|una|cada) $/.test(before);
}

function resolve(candidate: DateCandidate, today: Day): Days | undefined {
  const phrase = (candidate.parts.phrase ?? "").toLowerCase();
  const meaning = MEANINGS.get(phrase);
  const isInsideWord =
    SPACED_LETTER.test(phrase) && SPACED_LETTER.test(candidate.before.slice(-1) + candidate.after.slice(0, 1));
  if (!meaning || isInsideWord || hasOtherSense(phrase, candidate)) return undefined;
  return unitAt(today, meaning.unit, meaning.offset);
}

export const FOREIGN_DATES: DateRule = {
  pattern: new RegExp(`(?<phrase>${[...MEANINGS.keys()].join("|")})`, "gi"),
  resolve,
};
