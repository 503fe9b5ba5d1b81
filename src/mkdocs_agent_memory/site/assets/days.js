// Days in the reader's time zone, worded as site/labels.py words them.

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** Such as 2026-03-04. A date without a time arrives as midnight UTC, and keeps its day. */
export function dayOf(seconds) {
  const minutes = seconds % 86400 ? new Date(seconds * 1000).getTimezoneOffset() : 0;
  return new Date((seconds - minutes * 60) * 1000).toISOString().slice(0, 10);
}

export const dayOfIso = (iso) => dayOf(Date.parse(iso) / 1000);

export function dayLabel(day) {
  const date = new Date(day);
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

export const dayHeading = (day) => `${WEEKDAYS[new Date(day).getUTCDay()]}, ${dayLabel(day)}`;
