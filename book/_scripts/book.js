// What the site's other scripts share.
const book = {
  append(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  },

  // From disk a page may not fetch, but it may load a script.
  load(src) {
    return new Promise((onload, onerror) => book.append(document.head, "script", { src, onload, onerror }));
  },

  // After the deferred scripts, of which MathJax is one.
  ready: new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve)),
};
