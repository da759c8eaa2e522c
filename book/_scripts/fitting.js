// Make formulas fit: break them where a typesetter would, then shrink them a little, and only then
// let them scroll. Whatever scrolls, formula or not, shows that it does.
(() => {
  const SMALLEST = 0.78;
  const SCROLLERS = ".formula, .bd-article pre, .pst-scrollable-table-container, .cell_output .text_html";

  const spaceBefore = (node) => parseFloat(node.previousElementSibling?.querySelector(":scope > mjx-mspace")?.style.width);
  const letters = (nodes) => nodes.reduce((sum, node) => sum + node.querySelectorAll("mjx-c").length, 0);
  // MathJax names each letter by its code point: these are = < > ≤ ≥ ≈ ≠, and + −.
  const RELATIONS = ".mjx-c3D, .mjx-c3C, .mjx-c3E, .mjx-c2264, .mjx-c2265, .mjx-c2248, .mjx-c2260";
  const SIGNS = ".mjx-c2B, .mjx-c2212";
  const has = (node, signs) => node.localName === "mjx-mo" && node.querySelector(signs) !== null;
  // Places to break, best first: after a double space or a single, before a relation, before a sum's sign, and
  // after a comma.
  const BREAKS = [
    (node) => spaceBefore(node) >= 2,
    (node) => spaceBefore(node) >= 1,
    (node, depth) => depth === 0 && has(node, RELATIONS),
    (node, depth) => depth === 0 && has(node, SIGNS) && node.getAttribute("space") === "3",
    (node) => node.previousElementSibling && has(node.previousElementSibling, ".mjx-c2C"),
  ];

  function group(parent, level = 0) {
    if (level === BREAKS.length) return;
    let depth = 0;
    const runs = [];
    for (const node of parent.children) {
      // A letter or two must not be left on a line of their own.
      const isBare = level > 1 && runs.length === 1 && letters(runs[0]) < 4;
      if (!runs.length || (!isBare && BREAKS[level](node, depth))) runs.push([]);
      runs.at(-1).push(node);
      depth += has(node, ".mjx-c28, .mjx-c5B") - has(node, ".mjx-c29, .mjx-c5D");
    }
    for (const nodes of runs) {
      const run = book.append(parent, "mjx-run", { className: level + 1 < BREAKS.length ? "wraps" : "" });
      run.append(...nodes);
      group(run, level + 1);
    }
  }

  function markEdges(box) {
    box.classList.toggle("more-left", box.scrollLeft > 2);
    box.classList.toggle("more-right", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  }

  function fit(box) {
    const math = box.matches(".formula") && box.firstElementChild;
    if (math) {
      math.style.fontSize = "";
      const room = box.clientWidth / box.scrollWidth;
      if (room < 1) math.style.fontSize = `${Math.max(SMALLEST, 0.98 * room)}em`;
    }
    markEdges(box);
  }

  const widths = new WeakMap();
  const observer = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (widths.get(target) !== target.clientWidth) fit(target);
      widths.set(target, target.clientWidth);
    }
  });

  async function arrange(root) {
    for (const container of root.querySelectorAll("mjx-container")) {
      const math = container.firstElementChild;
      // Most inline formulas are short, and should stay in one piece.
      if (container.hasAttribute("display") || letters([math]) > 14) {
        group(math);
        container.classList.add(container.hasAttribute("display") ? "formula" : "long");
      }
    }
    await document.fonts.ready;
    for (const box of root.querySelectorAll(SCROLLERS)) {
      fit(box);
      observer.observe(box);
      box.addEventListener("scroll", () => markEdges(box));
    }
  }

  book.typeset = async (root) => {
    await book.typesetting;
    await MathJax.typesetPromise([root]);
    await arrange(root);
  };

  book.typesetting = book.ready.then(async () => {
    await MathJax.startup.promise;
    await arrange(document.body);
    // Typesetting has moved everything, so go again to where the link pointed.
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (target?.matches("details")) target.open = true;
    if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
      target?.scrollIntoView({ behavior: "instant" });
    }
  });
})();
