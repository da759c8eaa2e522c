// Hovering over a reference, or focusing it, shows its target in place. See _ext/lookup.py.
(() => {
  let loading, timer, owner, panel;

  function hide() {
    owner?.removeAttribute("aria-describedby");
    panel?.remove();
    owner = panel = null;
  }

  async function show(link) {
    await (loading ??= book.load("_static/previews-data.js"));
    const html = bookPreviews[link.pathname.split("/").at(-1) + link.hash];
    if (!html || link === owner || !link.matches(":hover, :focus")) return;
    hide();
    link.removeAttribute("title");
    link.setAttribute("aria-describedby", "preview");
    const article = document.querySelector(".bd-article");
    const box = book.append(article, "div", { id: "preview", role: "tooltip", innerHTML: html });
    [owner, panel] = [link, box];
    await book.typeset(box);
    const { top, bottom } = link.getBoundingClientRect(), above = top > innerHeight - bottom;
    Object.assign(box.style, {
      left: `${article.getBoundingClientRect().left}px`,
      width: `${article.clientWidth}px`,
      maxHeight: `${(above ? top : innerHeight - bottom) - 16}px`,
      [above ? "bottom" : "top"]: `${(above ? innerHeight - top : bottom) + 6}px`,
      visibility: "visible",
    });
  }

  function follow(event) {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    if (event.target.closest?.("#preview")) return;
    const link = event.target.closest?.(".bd-article a.reference.internal");
    timer = setTimeout(() => (link ? show(link) : hide()), event.type === "focusin" ? 0 : 200);
  }

  document.addEventListener("pointerover", follow);
  document.addEventListener("focusin", follow);
  document.addEventListener("click", hide);
  document.addEventListener("wheel", (event) => event.target.closest("#preview") || hide());
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
})();
