// The shapes that the extension's parts pass to each other. Names in snake_case are the API's.
// Ids are strings throughout: they are too large for a JavaScript number.

type VoteValue = 1 | -1 | 0;

/** What a vote says about its tweet. Whatever could not be read is left out. */
interface TweetDetails {
  text?: string;
  author_id?: string;
  author_handle?: string;
  author_name?: string;
  retweeter_id?: string;
  retweeter_handle?: string;
  retweet_count?: number;
  posted_at?: string;
  hashtags?: string[];
  links?: string[];
  pictures?: string[];
  quoted_id?: string;
  visibility: "public" | "protected" | "unknown";
}

/** A tweet under the id that X's page shows. */
interface Shown {
  id: string;
  ad: boolean;
}

/** A tweet as read from X's JSON. */
interface Reading extends Shown {
  /** Each edit has a new id; votes go to the first. */
  firstId?: string;
  details: TweetDetails;
}

interface XAccount {
  id?: string;
  handle: string;
  tweets?: number;
  isProtected?: boolean;
  /** Whether X says that the signed-in account follows this one. */
  followed?: boolean;
}

/** The member's vote on a tweet, as a page shows it. */
interface Mark {
  value: VoteValue;
  likes: number | null;
  /** Why the server refused their last vote on it. */
  rejection?: string;
}

interface Term {
  kind: "author" | "hashtag" | "domain" | "word";
  text: string;
}

interface Taste {
  terms: (Term & { weight: number })[];
  mutes: Term[];
}

/** In storage.local, which x.com's tabs can read and watch. The token is never there. */
interface Published {
  taste?: Taste;
  hintsOff?: boolean;
  /** Changes whenever marks or the status may have. */
  revision?: string;
}

interface Member {
  id: string;
  username: string;
  x_id: string | null;
  x_handle: string | null;
  x_proved: boolean;
  tweets_published: number | null;
}

interface Access {
  server: string;
  token: string;
}

interface Connection extends Access {
  member: Member;
}

/** The last failure, and the wait that it imposes on the queue. */
interface Trouble {
  message: string;
  revoked: boolean;
  failures: number;
  at: number;
  waitMs: number;
  /** The server asked for this wait, so nothing cuts it short. */
  firm: boolean;
}

/** The worker's single values. */
interface State {
  connection?: Connection;
  pairing?: Access & { url: string; code: string; at: number };
  trouble?: Trouble;
  /** Where the next download of the member's votes starts, and when the last was tried. */
  pull?: { query: string; at: number; unfinished: boolean };
  account?: XAccount;
  /** The X account whose tweet count the member agreed to send. */
  sharedAccountId?: string;
}

interface StandingVote {
  tweet_id: string;
  value: VoteValue;
  voted_at: string;
  likes: number | null;
}

interface QueuedVote {
  tweet_id: string;
  value: VoteValue;
  voted_at: string;
  tweet?: TweetDetails;
  /** Tells this vote from a later one on the same tweet. */
  serial: string;
  /** Whose it is, in words. */
  voter: string;
  sent: boolean;
  /** What it is known to come after, whatever the clocks say. */
  after: { standingAt?: string; unanswered: VoteValue[] };
}

type VoteResult =
  | (StandingVote & { status: "stored" | "superseded" })
  | { status: "rejected"; errors: Record<string, string> };

interface Rejection {
  tweet_id: string;
  reason: string;
}

/** The worker's rows, each keyed by member id and tweet id. */
interface Rows {
  queue: QueuedVote;
  standing: StandingVote;
  rejected: Rejection;
}

interface FeedItem {
  tweet: {
    id: string;
    text: string;
    author_handle: string;
    author_name: string;
    posted_at: string | null;
    pictures: string[];
    likes: number | null;
  };
  reason: string;
}

interface FeedPage {
  results: FeedItem[];
  next: string | null;
  updating: boolean;
}

interface Status {
  connection?: { server: string; member: Member };
  pairing?: { url: string; code: string };
  trouble?: Trouble;
  waiting: number;
  /** Votes that wait for a member other than the connected one. */
  parked: { memberId: string; voter: string; count: number }[];
  rejected: Rejection[];
  unreadable: boolean;
  account?: XAccount;
  accountShared: boolean;
}

/** What x.com's tabs may ask of the worker. */
interface TabRequests {
  /** Answers null before connecting. */
  press(tweetId: string, button: 1 | -1, tweet?: TweetDetails): Promise<Mark | null>;
  marks(tweetIds: string[]): Promise<Mark[]>;
  noteReadable(readable: boolean): Promise<void>;
  noteReading(): Promise<void>;
  noteAccount(account: XAccount): Promise<void>;
  /** Answers false before connecting. */
  sendFollows(accounts: XAccount[]): Promise<boolean>;
  openPopup(): Promise<void>;
  syncNow(): Promise<void>;
}

/** What only the popup may ask. */
interface PopupRequests {
  status(): Promise<Status>;
  /** Answers false if nothing at the address could be reached. */
  startPairing(server: string, browser: string): Promise<boolean>;
  cancelPairing(): Promise<void>;
  disconnect(): Promise<void>;
  shareAccount(shared: boolean): Promise<void>;
  feed(next: string | null): Promise<FeedPage>;
  seen(tweetIds: string[]): Promise<void>;
  dismissRejected(): Promise<void>;
  discardParked(memberId: string): Promise<void>;
}

type Requests = TabRequests & PopupRequests;
