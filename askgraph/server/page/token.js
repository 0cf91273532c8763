// The bearer token: asked for in a dialog, and kept for the tab.

const KEY = `askgraph token ${location.pathname}`;
const dialog = document.getElementById("unlock");
const field = document.getElementById("token");

let current = stored((storage) => storage.getItem(KEY));
let asking = null;

export const token = () => current;

/** Calls the listener whenever a token is entered. */
export const onToken = (listener) => field.form.addEventListener("submit", listener);

/** Settles when the dialog closes. Requests that are turned away together share one dialog. */
export function askForToken() {
  asking ??= new Promise((resolve, reject) => {
    document.getElementById("token-error").hidden = !current;
    dialog.returnValue = field.value = "";
    dialog.onclose = () => {
      asking = null;
      if (dialog.returnValue) resolve();
      else reject(new Error("This server needs a token."));
    };
    dialog.showModal();
  });
  return asking;
}

field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  current = field.value.trim();
  stored((storage) => storage.setItem(KEY, current));
  dialog.close("given");
});

// A browser that blocks storage throws; the token then lasts until the page is loaded again.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
