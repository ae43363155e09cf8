// Runs among X's own scripts, and passes on a copy of each GraphQL answer that they load.
// It makes no request, changes no answer and, being one block, leaves no name behind.
{
  /** @type {(url: string, body: string) => void} */
  const passOn = (url, body) => {
    // Only strings cross to the extension's side in every browser. An address has no newline.
    document.dispatchEvent(new CustomEvent("tweetrate:response", { detail: `${url}\n${body}` }));
  };

  /** @param {string} url */
  const isGraphql = (url) => url.split("?")[0].includes("/graphql/");

  /** @this {XMLHttpRequest} */
  const onLoad = function () {
    const { responseURL, responseType, status } = this;
    if (status !== 200 || !isGraphql(responseURL)) return;
    if (responseType === "json") passOn(responseURL, JSON.stringify(this.response));
    else if (responseType === "" || responseType === "text") passOn(responseURL, this.responseText);
  };

  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(open, request, args) {
      request.addEventListener("load", onLoad);
      return Reflect.apply(open, request, args);
    },
  });

  /** @param {Response} response */
  const onResponse = async (response) => {
    const endless = response.headers.get("Content-Type")?.includes("event-stream");
    if (response.ok && isGraphql(response.url) && !endless) {
      passOn(response.url, await response.clone().text());
    }
  };

  window.fetch = new Proxy(window.fetch, {
    apply(fetch, self, args) {
      const answer = Reflect.apply(fetch, self, args);
      // A failure is the page's to handle, on the promise that it gets.
      answer.then(onResponse).catch(() => {});
      return answer;
    },
  });
}
