// The shapes that the extension's parts pass to each other.

type VoteValue = 1 | -1 | 0;
