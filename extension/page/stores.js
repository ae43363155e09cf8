// Runs among X's own scripts. What a page starts with is in no response, but in its client's
// store. Asked for some of it, this answers at once, in the shape of a GraphQL response.
{
  // The links to follow from a record. Others lead on to whole timelines.
  const LINKS = new Set(
    `core counts details edit_control edit_control_initial entities entity_set
    exclusivity_info hashtag_entities hashtags legacy media media_entities2 note_tweet
    note_tweet_results privacy promoted_metadata quoted_tweet_results relationship_perspectives
    result retweeted_status_results tweet tweet_counts tweet_results url_entities urls
    user_results`.split(/\s+/),
  );
  const DEEPEST_LINK = 12;

  /** @returns {any} The newer client's Relay records. */
  const relaySource = () =>
    Reflect.get(window, "__TSR_ROUTER__")
      ?.state.matches.find((/** @type {any} */ match) => match.context?.relayEnvironment)
      ?.context.relayEnvironment.getStore()
      .getSource();

  /** @type {(source: any, record: any, depth?: number) => object} */
  const inflate = (source, record, depth = 0) => {
    /** @param {string} id */
    const follow = (id) => inflate(source, source.get(id), depth + 1);
    const fields = Object.entries(record ?? {}).map(([key, value]) => {
      // A field that takes arguments is stored as `name(arguments)`.
      const [name] = key.split("(");
      if (!value?.__ref && !value?.__refs) return [name, value];
      if (!LINKS.has(name) || depth === DEEPEST_LINK) return [name, undefined];
      return [name, value.__ref ? follow(value.__ref) : value.__refs.map(follow)];
    });
    return Object.fromEntries(fields);
  };

  /** @type {(source: any, record: any) => string | undefined} */
  const shownId = (source, record) => {
    /** @param {any} link */
    const linked = (link) => link?.__ref && source.get(link.__ref);
    const inner =
      linked(record.tweet_results ?? record.result ?? record.tweet) ??
      linked(linked(record.legacy)?.retweeted_status_results);
    return inner ? shownId(source, inner) : record.rest_id;
  };

  /** @type {(isWanted: (record: any, source: any) => unknown) => object[]} */
  const relayRecords = (isWanted) => {
    const source = relaySource();
    if (!source) return [];
    return source
      .getRecordIDs()
      .map((/** @type {string} */ id) => source.get(id))
      .filter((/** @type {any} */ record) => record && isWanted(record, source))
      .map((/** @type {any} */ record) => inflate(source, record));
  };

  /** The classic client's Redux users, which include the signed-in one. */
  const reduxUsers = () => {
    const root = document.getElementById("react-root") ?? {};
    const [, top] = Object.entries(root).find(([key]) => key.startsWith("__reactContainer")) ?? [];
    let fiber = /** @type {any} */ (top)?.stateNode.current;
    while (fiber && !fiber.memoizedProps?.store) fiber = fiber.child;
    const users = fiber?.memoizedProps.store.getState().entities.users.entities ?? {};
    return Object.entries(users).map(([id, { screen_name, statuses_count }]) => ({
      __typename: "User",
      rest_id: id,
      legacy: { screen_name, statuses_count },
    }));
  };

  /** @param {string[]} ids */
  const tweets = (ids) => [
    relayRecords((record) => record.__typename === "Tweet" && ids.includes(record.rest_id)),
    // A timeline's row comes last and so prevails: it alone tells of a repost or an ad.
    relayRecords(
      (record, source) => record.tweet_results && ids.includes(shownId(source, record) ?? ""),
    ),
  ];

  const accounts = () => [relayRecords((record) => record.__typename === "User"), reduxUsers()];

  document.addEventListener("tweetrate:ask", (event) => {
    const { detail: question } = /** @type {CustomEvent<string>} */ (event);
    try {
      const answer = question === "accounts" ? accounts() : tweets(question.split(" "));
      const detail = JSON.stringify(answer);
      document.dispatchEvent(new CustomEvent("tweetrate:answer", { detail }));
    } catch {
      // X has changed its store. Votes go on with what the markup says.
    }
  });
}
