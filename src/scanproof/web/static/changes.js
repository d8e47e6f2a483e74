// The one model of a review: the changes that the server has, and after them those that it has not
// acknowledged. These are in the browser's storage from the first keystroke, until it has.
import { call } from "./server.js";

const PREFIX = "scanproof/unsent/";
const MOST_REPLACED = 200;
const newId = () => crypto.getRandomValues(new Uint32Array(3)).reduce((id, own) => id + own.toString(36), "");
const unsentKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
const isAbout = (target, aspect) => (change) => change.target === target && change.aspect === aspect;

export const checksWithUnsent = () => [...new Set(unsentKeys().map((key) => key.split("/")[2]))];

export class Changes {
  #check;
  #sending = Promise.resolve();

  constructor(check, stored = [], onChange = () => {}) {
    this.#check = check;
    Object.assign(this, { stored, onChange, isOffline: false });
    const own = unsentKeys().filter((key) => key.startsWith(this.#key("")));
    this.unsent = own.map((key) => JSON.parse(localStorage[key])).sort((a, b) => a.made - b.made);
  }

  #key = (id) => `${PREFIX}${this.#check}/${id}`;
  saved = (target, aspect) => this.stored.findLast(isAbout(target, aspect));
  pending = (target, aspect) => this.unsent.findLast(isAbout(target, aspect));
  value = (target, aspect) =>
    (this.pending(target, aspect) ?? this.saved(target, aspect))?.value ?? (aspect === "note" ? "" : "open");

  set(target, aspect, value, by) {
    if (value === this.value(target, aspect)) return;
    const earlier = this.pending(target, aspect);
    // An earlier one of ours may have arrived although its answer did not.
    const [seen, ...ours] = earlier ? [...earlier.replaces, earlier.id] : [this.saved(target, aspect)?.id ?? ""];
    const replaces = [seen, ...ours.slice(-MOST_REPLACED)];
    this.#replace(earlier, { target, aspect, value, by, replaces, isContested: earlier?.isContested });
  }

  // Once the reviewer has seen what someone else put there.
  insist(change, value = change.value) {
    const replaces = [this.saved(change.target, change.aspect).id];
    this.#replace(change, { ...change, value, replaces, isContested: false });
  }

  drop(change) {
    localStorage.removeItem(this.#key(change.id));
    this.unsent = this.unsent.filter((own) => own !== change);
    this.onChange();
  }

  #replace(earlier, fields) {
    const change = { ...fields, id: newId(), made: Date.now() };
    localStorage[this.#key(change.id)] = JSON.stringify(change);
    this.unsent.push(change);
    earlier ? this.drop(earlier) : this.onChange();
  }

  // Sends ours and fetches the others', one call after another.
  sync() {
    this.#sending = this.#sending.catch(() => {}).then(() => this.#sync());
    return this.#sending;
  }

  async #sync() {
    try {
      await this.#fetch();
      for (const change of this.unsent.filter((own) => !own.isContested)) await this.#send(change);
      this.isOffline = false;
    } catch (error) {
      this.isOffline = true;
      throw error;
    } finally {
      this.onChange();
    }
  }

  async #send(change) {
    if (!this.unsent.includes(change)) return;
    const refusal = await call("POST", `checks/${this.#check}/changes`, change).catch((error) => error);
    if (refusal && refusal.status !== 409) throw refusal;
    await this.#fetch();
    // Without its key, it was left here by a tab that has since settled it.
    if (refusal && this.#key(change.id) in localStorage) change.isContested = true;
    else this.drop(change);
  }

  async #fetch() {
    const added = await call("GET", `checks/${this.#check}/changes?skip=${this.stored.length}`).catch((error) => {
      if (error.status === 404) this.unsent.forEach((own) => this.drop(own)); // the check was deleted
      throw error;
    });
    if (!added.length) return;
    this.stored.push(...added);
    this.onChange(); // at once: a change may only replace what the reviewer has been shown
  }
}
