// Tell the interactive figures which theme the site is in.
book.ready.then(() => {
  const root = document.documentElement, frames = document.querySelectorAll("iframe.pcalib-figure");
  const tell = (frame) => frame.contentWindow.postMessage({ theme: root.dataset.theme }, "*");
  new MutationObserver(() => frames.forEach(tell)).observe(root, { attributeFilter: ["data-theme"] });
  for (const frame of frames) {
    frame.addEventListener("load", () => tell(frame));
    tell(frame);
  }
});
