// The colours of labels.

export const palette = [
  "#3d7fd9",
  "#e8833a",
  "#2fa36b",
  "#d9485f",
  "#9165d6",
  "#a87449",
  "#e377c2",
  "#22b2c4",
  "#c4b022",
  "#6b7a99",
  "#8bc34a",
  "#f2a6a0",
  "#1f6f78",
  "#b03a9c",
  "#8fb8f0",
  "#f0bd4f",
  "#7d8a2e",
  "#8c3b2e",
];
export const grey = "#a5a39d";

// Members of a family have like colours.
const knownColours = new Map(
  Object.entries({
    Rock: "#e0533d",
    Metal: "#9c2f3f",
    Punk: "#f59b87",
    Electronic: "#1ea7b8",
    Ambient: "#8fd6d9",
    Dance: "#14707f",
    Soul: "#9165d6",
    Funk: "#6240a8",
    Disco: "#c5a3f0",
    Blues: "#3566cf",
    Jazz: "#74aef2",
    Classical: "#d4af1f",
    Country: "#a87449",
    Folk: "#9aa84a",
    "Hip-Hop": "#f28c1e",
    Latin: "#c2278f",
    Pop: "#f078b8",
    Reggae: "#2fa35b",
    Positive: "#2fa36b",
    Negative: "#6b7a99",
    Happy: "#e8b120",
    Sad: "#3d7fd9",
    Aggressive: "#d9485f",
    Relaxing: "#22b2c4",
    Driving: "#e8833a",
    Horror: "#9165d6",
  }),
);

/**
 * A colour for each of a model's labels. Up to 18 of them all differ.
 * @param {string[]} labels
 */
export function coloursOf(labels) {
  if (labels.every((name) => knownColours.has(name))) return labels.map(colourOf);
  return labels.map((_, i) => palette[i % palette.length]);
}

/** @type {Map<string, string>} */
const givenColours = new Map();

/**
 * The colour of a label that stands alone. It follows from the name, unless another label has taken that one.
 * @param {string} name
 */
export function colourOf(name) {
  const settled = knownColours.get(name) ?? givenColours.get(name);
  if (settled) return settled;
  const first = hashOf(name) % palette.length;
  const candidates = [...palette.slice(first), ...palette.slice(0, first)];
  const taken = [...givenColours.values()];
  const colour = candidates.find((candidate) => !taken.includes(candidate)) ?? candidates[0];
  givenColours.set(name, colour);
  return colour;
}

/**
 * Keys that are neighbours on the Camelot wheel are neighbours in hue.
 * @param {string | null | undefined} camelot such as "8A"
 */
export function keyColour(camelot) {
  if (!camelot) return grey;
  return `hsl(${(200 - 30 * parseInt(camelot) + 360) % 360} 62% ${camelot.endsWith("A") ? 48 : 60}%)`;
}

/**
 * FNV-1a, in 32 bits.
 * @param {string} text
 */
export function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
