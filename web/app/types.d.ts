// What the server in src/app sends and takes.

declare namespace Api {
  interface Track {
    id: number;
    name: string;
    artist: string | null;
    title: string;
    album: string | null;
    album_id: number;
    path: string;
    number: number;
    seconds: number;
    message: string | null;
    midi: boolean;
    music: boolean;
    genre_tag: string | null;
    genre: { label: string | null; guess: string | null; confidence: number; said: boolean };
    styles: string[];
    moods: string[];
    bpm: number | null;
    key: string | null;
    camelot: string | null;
    energy: number | null;
    bpm_sure: boolean;
    key_sure: boolean;
  }

  interface Album {
    id: number;
    title: string;
    artist: string;
    tracks: number;
    seconds: number;
    genre: string | null;
  }

  type FilterName =
    | "q"
    | "genre"
    | "unsure"
    | "style"
    | "mood"
    | "key"
    | "bpm_min"
    | "bpm_max"
    | "energy_min"
    | "energy_max"
    | "album";
  type Filter = Partial<Record<FilterName, string>>;
  type Order = { sort?: string; desc?: string };
  type Selection = { ids: number[] } | { albums: number[] } | { filter: Filter };
  type Correction = { genre?: string; not_genre?: string; mood?: string; bpm?: number; key?: string; clear?: true };

  interface Job {
    running: boolean;
    task: string;
    done: number;
    total: number;
    error: string | null;
  }

  interface State {
    version: number;
    loading: boolean;
    tracks: number;
    albums: number;
    unreadable: number;
    folders: string[];
    scan: Job;
    tags: Job;
    mix: Job;
    notices: string[];
  }

  interface Count {
    label: string;
    count: number;
  }

  interface Facets {
    genres: Count[];
    styles: Count[];
    moods: Count[];
    keys: (Count & { camelot: string })[];
    unsure: number;
  }

  interface SoundMap {
    genres: string[];
    ids: number[];
    x: number[];
    y: number[];
    genre: number[];
  }

  interface Doubt {
    album: Album;
    tag: string;
    suggested: string;
    confidence: number;
    ids: number[];
  }

  interface Question {
    track: Track;
    guesses: { label: string; confidence: number }[];
    spot: number;
    /** The tracks that an answer for the whole album covers. */
    album_ids: number[];
  }

  interface Review {
    questions: Question[];
    labels: string[];
    meter: { tracks: number; sure: number; answers: number; accuracy: number | null };
    first_run: boolean;
    tagged: number;
  }

  interface GenreRow {
    tag: string;
    count: number;
    to: string;
    note?: string;
  }

  type SetTrack = Track & { rough: boolean };

  interface Playlist {
    tracks: SetTrack[];
    notes: string[];
  }

  interface Failure {
    name: string;
    message: string;
  }

  interface PlannedFile {
    file: number;
    id: number;
    name: string;
    changes: { field: string; before: string[]; after: string[] }[];
  }

  interface PlannedAlbum {
    id: number;
    title: string;
    artist: string;
    files: PlannedFile[];
  }

  interface Preview {
    plan: number;
    files: number;
    labels: (Count & { field: string })[];
    total_albums: number;
    albums: PlannedAlbum[];
    refused: Failure[];
  }

  interface Run {
    number: number;
    started: number;
    folder: string;
    files: number;
    restored: number;
    undone: boolean;
  }

  interface Runs {
    runs: Run[];
    last: { kind: "write" | "undo"; run: number; files: number; failures: Failure[] } | null;
  }

  interface TrackDetails extends Track {
    scores: Record<string, { label: string; score: number }[]>;
    spot: number;
  }

  /** The answer to a GET of each route. */
  interface Gets {
    state: State;
    facets: Facets;
    tracks: { total: number; tracks: Track[] };
    ids: { ids: number[] };
    albums: { total: number; albums: Album[] };
    map: SoundMap;
    duplicates: { total: number; sets: (Track & { bytes: number })[][] };
    unreadable: { total: number; tracks: (Track & { advice: string })[] };
    doubts: { albums: Doubt[] };
    review: Review;
    genres: { in_use: boolean; rows: GenreRow[] };
    "tags/preview": Preview;
    "tags/runs": Runs;
  }

  /** The same for the routes below a track. */
  interface TrackGets {
    "": TrackDetails;
    "/timeline": Explanation;
    "/neighbours": { tracks: Track[] };
    "/why": { examples: (Track & { label: string; from_tag: boolean })[] };
  }

  interface Posts {
    scan: {};
    correct: { count: number; failures: string[] };
    "correct/undo": { count: number; ids: number[] };
    "correct/from-tags": { count: number };
    genres: {};
    playlist: Playlist;
    "playlist/steps": Playlist;
    /** `bytes` stands for a text that is not UTF-8. */
    "playlist/file": { name: string; text: string; bytes?: number[]; notes: string[] };
    uploads: { upload: number };
    /** `sources` are the addresses of the sound of the track, and of the reference's most typical. */
    mix: MixReport & { sources: string[] };
    "tags/preview": {};
    "tags/count": { files: number };
    "tags/write": {};
    "tags/undo": {};
  }
}

/** A visit to a screen. `signal` is aborted when the person leaves it. */
interface Visit {
  id: number;
  params: URLSearchParams;
  signal: AbortSignal;
}

/** Some tracks to act on, with what the person would call them. */
interface Scope {
  name: string;
  selection: Api.Selection;
  order?: Api.Order;
}

/** A mix or a reference that the person has chosen. */
interface Choice {
  name: string;
  detail: string;
  source: Api.Selection | { upload: number };
  /** The album whose cover stands for it. */
  album?: number;
}

/** A way to show the tracks that pass a filter. */
interface View {
  element: HTMLElement;
  noun: "album" | "track";
  /** It is negative until it is known. */
  total(): number;
  /** The ids of what is selected. */
  picked(): number[];
  /** Selects nothing. */
  clear(): void;
  /** For when the filter or the order has changed. */
  rewind(): void;
}

/** The filter and the order are changed in place. */
type MakeView = (host: {
  filter: Api.Filter;
  order: Api.Order;
  signal: AbortSignal;
  whenEmpty(): Child;
  onUpdate(): void;
}) => View;
