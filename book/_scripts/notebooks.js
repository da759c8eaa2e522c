// Make the download button save the notebook. From disk, a plain link would show its raw text.
book.ready.then(() => {
  const link = document.querySelector("a.btn-download-source-button[href$='.ipynb']");
  if (!link) return;
  link.removeAttribute("target");
  link.download = link.pathname.split("/").at(-1);
  if (location.protocol !== "file:") return;
  link.onclick = async (event) => {
    event.preventDefault();
    await book.load(`${link.href}.js`);
    const href = URL.createObjectURL(new Blob([bookNotebook], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  };
});
