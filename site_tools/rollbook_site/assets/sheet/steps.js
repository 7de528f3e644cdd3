// A character's latest changes, kept inside its save. They are what Undo takes back, and how a roll is shown again.

const MOST_STEPS = 50;
const MOST_CHARACTERS = 200_000;

/**
 * @typedef {object} Change What `sheet.play` is asked. With its seed and its settings, it always comes out the same.
 * @property {Record<string, string>} [settings]
 * @property {string} [move]
 * @property {Record<string, string>} [inputs]
 * @property {number} [seed]
 * @property {string} [dice]
 * @property {number[][]} [choices]
 * @property {object} [tap]
 * @property {object} [base]
 *
 * @typedef {object} Roll A change that waits for a choice, or for more typed dice.
 * @property {Change} change
 * @property {string} [key] Its entry in the log of rolls.
 * @property {boolean} [isRepick] Whether it is the roll on the table, picked from again.
 *
 * @typedef {object} Step
 * @property {{name: string, entries?: object, log?: string[], roll?: Roll, fields: Record<string, [unknown] | []>} | null} before A field that
 *   the step left alone is empty here. There is nothing before the step that makes a character.
 * @property {string} what
 * @property {string[]} [said] Its result in words, and what it changed. A roll's are drawn with its dice.
 * @property {string} [key] Its entry in the log of rolls.
 * @property {boolean} [isCarried] Whether it came with the copy that the step before it brought in.
 * @property {Change} [change] Only if it may have to be played again.
 * @property {boolean} [rolled]
 * @property {boolean} [waiting] Whether it left a prompt on offer.
 * @property {boolean} [answers] Whether it was one of those prompts.
 *
 * @typedef {object} State A character file, as it is saved.
 * @property {string} name
 * @property {Record<string, unknown>} character
 * @property {object} [entries] Which of its records are entries of the book's.
 * @property {string[]} log
 * @property {string} [id]
 * @property {string} [house] The house rules that it was last played under, in words.
 * @property {number} [saved]
 * @property {Step[]} [steps]
 * @property {Roll} [roll]
 * @property {boolean} [isTrimmed] Whether older steps were dropped to make room for the last.
 */

/** @param {unknown} one @param {unknown} other */
export function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Whether a character has all that a save of it has. It may have gained fields. @param {any} fresh @param {any} saved @returns {boolean} */
export function agrees(fresh, saved) {
  if (Object(fresh) !== fresh || Object(saved) !== saved) return fresh === saved;
  if (Array.isArray(saved) && fresh.length !== saved.length) return false;
  return Object.keys(saved).every((key) => agrees(fresh[key], saved[key]));
}

/** The character file alone, for the engine. @param {State} state */
export function fileOf(state) {
  return { ...state, steps: undefined, roll: undefined };
}

/** The steps from the roll on the table onwards. @param {State} state @param {number} least */
export function fromTable(state, least = 0) {
  const steps = state.steps ?? [], at = rollOnTable(state);
  return steps.slice(at < 0 ? Math.max(0, steps.length - least) : at);
}

/** The state to keep elsewhere: no way back, but all that its dice need. It may be anyone's file. @param {any} state @returns {State} */
export function portable(state) {
  const isRecord = (/** @type {any} */ value) => value?.constructor === Object;
  const isRoll = (/** @type {any} */ roll) => isRecord(roll?.change) && /^roll /.test(roll.key ?? "roll ");
  const isStep = (/** @type {any} */ step) =>
    isRoll(step) && [step.what, ...[step.said ?? []].flat()].every((text) => typeof text === "string") &&
    (step.before === null ||
      isRecord(step.before?.fields) && Object.values(step.before.fields).every(Array.isArray));
  const isListed = Array.isArray(state.log) && Array.isArray(state.steps) && state.steps.every(isRecord);
  const found = isListed ? fromTable(state) : [],
    steps = found.length && found.every(isStep) ? found : undefined;
  return {
    ...state,
    steps,
    roll: isRoll(state.roll) && (steps || !state.roll.isRepick) ? state.roll : undefined,
  };
}

/** @param {State} state @param {Step[]} added @returns {State} */
function withSteps(state, added) {
  let steps = [...state.steps ?? [], ...added];
  const least = Math.max(added.length, fromTable({ ...state, steps }).length);
  steps = steps.slice(-Math.max(least, MOST_STEPS));
  while (steps.length > least && JSON.stringify(steps).length > MOST_CHARACTERS) steps = steps.slice(1);
  return { ...state, steps };
}

/** A time for the next save, which no earlier one has. @param {State | null} state */
export function timeAfter(state) {
  return Math.max(Date.now(), (state?.saved ?? 0) + 1);
}

/**
 * The state once the engine has made a change.
 * @param {State | null} state
 * @param {{change?: Change, key?: string}} asked
 * @param {any} reply
 */
export function advanced(state, { change, key }, { file, what, said, rolled, waiting, answers }) {
  const fields = Object.entries(state?.character ?? {}).map(([name, value]) => [
    name,
    isSame(value, file.character[name]) ? [] : [value],
  ]);
  const before = state && { name: state.name, entries: state.entries, fields: Object.fromEntries(fields) };
  const step = { before, what, key, rolled, waiting, answers, said: rolled ? undefined : said };
  return withSteps({ ...state, entries: undefined, ...file, roll: undefined }, [
    { ...step, change: rolled || waiting || !state ? change : undefined },
  ]);
}

/** The state once another copy of the character takes its place. @param {State} state @param {State} copy @param {string} what */
export function replaced(state, copy, what) {
  const { name, entries, log = [], roll } = state, carried = copy.steps ?? [];
  const fields = Object.fromEntries(Object.entries(state.character).map(([key, value]) => [key, [value]]));
  // A link has no log but for the steps that it carries, so this one's stays.
  const lines = copy.log.length > carried.length || isSame(log.slice(0, 1), copy.log.slice(0, 1)) ? [] : log;
  return withSteps({ ...copy, id: copy.id ?? state.id, log: [...lines, ...copy.log], steps: state.steps }, [
    { what, before: { name, entries, log, roll, fields: /** @type {any} */ (fields) } },
    ...carried.map((step) => ({ ...step, isCarried: true })),
  ]);
}

/** The step that Undo takes back, and the state that it leaves. @param {State} state */
export function undone(state) {
  const steps = state.steps ?? [], at = steps.findLastIndex((step) => !step.isCarried), step = steps[at];
  if (!step) return undefined;
  const text = step.before?.log ? step.what : state.log.at(-1) ?? step.what;
  return { step, text, left: rewound({ ...state, steps: steps.slice(0, at + 1) }, at) };
}

/** The state with only its first `count` steps made. @param {State | null} state @param {number} count */
export function rewound(state, count) {
  for (const { before } of state?.steps?.slice(count).reverse() ?? []) {
    if (!state || !before) return null;
    const { character, log, steps = [] } = state;
    const fields = Object.entries(before.fields).map((
      [name, old],
    ) => [name, old.length ? old[0] : character[name]]);
    state = {
      ...state,
      name: before.name,
      entries: before.entries,
      character: Object.fromEntries(fields),
      log: before.log ?? log.slice(0, -1),
      steps: steps.slice(0, -1),
      roll: before.roll,
    };
  }
  return state;
}

/**
 * Which step's dice are still on the table, or -1. They stay through later steps for as long as a prompt, such
 * as "Accept the result", is waiting for an answer.
 * @param {State | null} state
 */
export function rollOnTable(state) {
  const steps = state?.steps ?? [],
    at = steps.findLastIndex((step) => step.rolled),
    later = steps.slice(at + 1);
  const waits = steps[at]?.waiting && later.every((step) => step.waiting && !step.answers);
  return waits || !later.length ? at : -1;
}
