// A link opens the folds around what it leads to, and a button leads back to it.
const back = document.querySelector("#back");
const followed = [];

function unfold(id) {
  for (let at = document.getElementById(id); at; at = at.parentElement) if (at.matches("details")) at.open = true;
}

addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#']");
  if (link) {
    unfold(link.hash.slice(1));
    followed.push(link);
  } else if (target === back) {
    const last = followed.pop();
    last.scrollIntoView({ block: "center" });
    last.focus();
  }
  back.hidden = !followed.length;
});

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open], .unprinted)");
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});

