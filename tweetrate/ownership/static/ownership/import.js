const POLL_MS = 1500;

const picker = /** @type {HTMLInputElement} */ (document.getElementById("files"));
const jobs = /** @type {HTMLElement} */ (document.getElementById("jobs"));
const sending = /** @type {HTMLElement} */ (document.getElementById("sending"));

// The server refuses too much without reading it, which a browser reports as a broken connection.
picker.addEventListener("change", () => {
  const bytes = [...(picker.files ?? [])].reduce((sum, file) => sum + file.size, 0);
  picker.setCustomValidity(bytes > Number(picker.dataset.max) ? (picker.dataset.tooLarge ?? "") : "");
  picker.reportValidity();
});
picker.form?.addEventListener("submit", () => (sending.hidden = false));
addEventListener("pageshow", () => (sending.hidden = true));

async function followProgress() {
  while (jobs.querySelector("progress")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    // The server may be restarting; the import goes on when it is back.
    const html = await fetch(location.pathname).then((response) => response.text(), () => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("jobs");
    if (fresh && fresh.textContent !== jobs.textContent) jobs.replaceChildren(...fresh.childNodes);
  }
}

void followProgress();
