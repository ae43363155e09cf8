// Durable storage. IndexedDB has transactions, and x.com's tabs cannot read the extension's.

const FORMAT_VERSION = 1;
const STORES = ["state", "queue", "standing", "rejected"];

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

function open() {
  const request = indexedDB.open("tweetrate", FORMAT_VERSION);
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  return settled(request).then(
    (database) => {
      database.onclose = () => (opened = undefined);
      return database;
    },
    (error) => {
      opened = undefined;
      if (error.name !== "VersionError") throw error;
      throw new Error("A newer TweetRate extension wrote this browser's data. Install that again.");
    },
  );
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * One member's rows of one kind, by tweet id.
 * @template Row
 */
class Table {
  /**
   * @param {IDBObjectStore} store
   * @param {string} memberId
   */
  constructor(store, memberId) {
    this.store = store;
    this.memberId = memberId;
    // An array sorts after every string.
    this.range = IDBKeyRange.bound([memberId], [memberId, []]);
  }

  /** @type {(tweetId: string) => Promise<Row | undefined>} */
  get = (tweetId) => settled(this.store.get([this.memberId, tweetId]));
  /** @type {(limit?: number) => Promise<Row[]>} */
  list = (limit) => settled(this.store.getAll(this.range, limit));
  /** @type {(row: Row & { tweet_id: string }) => void} */
  put = (row) => this.store.put(row, [this.memberId, row.tweet_id]);
  /** @type {(tweetId: string) => void} */
  delete = (tweetId) => this.store.delete([this.memberId, tweetId]);
  count = () => settled(this.store.count(this.range));
  clear = () => this.store.delete(this.range);
}

export class Transaction {
  /** @param {IDBTransaction} transaction */
  constructor(transaction) {
    this.transaction = transaction;
    this.state = transaction.objectStore("state");
  }

  /** @type {<Key extends keyof State>(key: Key) => Promise<State[Key]>} */
  get = (key) => settled(this.state.get(key));
  /** @type {<Key extends keyof State>(key: Key, value: State[Key]) => void} */
  set = (key, value) => this.state.put(value, key);
  /** @type {<Name extends keyof Rows>(name: Name, memberId: string) => Table<Rows[Name]>} */
  table = (name, memberId) => new Table(this.transaction.objectStore(name), memberId);

  /** The ids of the members who have votes waiting. */
  async voters() {
    const queue = this.transaction.objectStore("queue");
    const ids = [];
    let key = await settled(queue.getKey(IDBKeyRange.lowerBound([])));
    while (Array.isArray(key)) {
      ids.push(String(key[0]));
      key = await settled(queue.getKey(IDBKeyRange.lowerBound([key[0], []])));
    }
    return ids;
  }
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(transaction: Transaction) => T | Promise<T>} work May await only the transaction.
 */
async function transact(mode, work) {
  const database = await (opened ??= open());
  const transaction = database.transaction(STORES, mode, { durability: "strict" });
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(new Transaction(transaction)), committed]);
  return result;
}

/** @type {<T>(work: (transaction: Transaction) => T | Promise<T>) => Promise<T>} */
export const read = (work) => transact("readonly", work);

/**
 * Resolves once the changes are on disk.
 * @type {typeof read}
 */
export const write = (work) => transact("readwrite", work);

/** @type {<Key extends keyof State>(key: Key) => Promise<State[Key]>} */
export const getState = (key) => read((stored) => stored.get(key));

/** @type {<Key extends keyof State>(key: Key, value: State[Key]) => Promise<void>} */
export const setState = (key, value) => write((stored) => stored.set(key, value));
