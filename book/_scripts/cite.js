// The dialog behind every "Cite" button. Its facts come from _ext/citing.py.
(() => {
  function citations({ label, result, book: title, author, version, year, base, place }) {
    // An address on the reader's own disk or machine is of no use to anyone else.
    const isPublic = /^http/.test(location.protocol) && !/^(localhost|127\.|\[::1\])/.test(location.hostname);
    const url = base ? `${base}/${place}` : isPublic ? new URL(place, location.href).href : "";
    const latex = result.replaceAll("×", "$\\times$").replaceAll("–", "--");
    const plain = result.replaceAll("$", "").replaceAll("^2", "²");
    const fields = [
      `author = {{${author}}}`,
      `title = {{${title}}}`,
      `year = {${year}}`,
      `note = {${[`Version ${version}`, latex].filter(Boolean).join(", ")}}`,
      // BibTeX's own styles print howpublished, and ignore url.
      ...(url ? [`howpublished = {\\url{${url}}}`, `url = {${url}}`] : []),
    ];
    const details = [title, `version ${version}`, plain].filter(Boolean).join(", ");
    return {
      "Copy BibTeX": `@misc{pcalib-${label},\n  ${fields.join(",\n  ")}\n}`,
      "Copy plain text": `${author} (${year}). ${details}. ${url}`.trim(),
    };
  }

  function open(button) {
    const dialog = book.append(document.body, "dialog", { className: "citation-box", ariaLabel: button.title });
    const options = Object.entries(citations(button.dataset));
    book.append(dialog, "h2", { textContent: button.title });
    const buttons = book.append(dialog, "p");
    const box = book.append(dialog, "textarea", { readOnly: true, rows: 9, ariaLabel: "Citation" });
    const status = book.append(dialog, "p", { role: "status" });
    box.value = options[0][1];
    for (const [name, text] of options) {
      book.append(buttons, "button", { textContent: name }).onclick = async () => {
        box.value = text;
        try {
          await navigator.clipboard.writeText(text);
          status.textContent = "Copied.";
        } catch {
          box.select();
          status.textContent = "The browser refused. Copy the selected text yourself.";
        }
      };
    }
    book.append(buttons, "button", { textContent: "Close" }).onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    dialog.showModal();
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button.cite");
    if (button) open(button);
  });
})();
