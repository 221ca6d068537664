// Numbers and times, in words.

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${plural(count, noun)}`;

/** @type {(share: number | null | undefined, digits?: number) => string} */
export const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);

/**
 * Rounded down, as in the command, so that a guess that is unsure never shows the threshold.
 * @param {number} probability
 */
export const chance = (probability) => `${Math.min(Math.floor(100 * probability + 1e-6), 99)}%`;

/**
 * With a true minus sign, and none for what rounds to zero.
 * @type {(value: number, digits?: number) => string}
 */
export const decimal = (value, digits = 0) => Number(value.toFixed(digits)).toFixed(digits).replace("-", "−");

/** @type {(value: number, digits?: number) => string} */
export const signed = (value, digits = 0) => (Number(value.toFixed(digits)) > 0 ? "+" : "") + decimal(value, digits);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * The library's messages start in lower case and have no full stop.
 * @param {string} message
 */
export const sentence = (message) => capital(message) + (/[.?!]$/.test(message) ? "" : ".");

/**
 * Without case and accents, for searching.
 * @param {string} text
 */
export const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.round(seconds);
  /** @param {number} value */
  const two = (value) => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes}:${two(whole)}`;
  return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(whole)}`;
}
