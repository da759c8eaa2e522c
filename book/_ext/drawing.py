"""A matplotlib backend for the site's build: figures as SVG, in a wide and a narrow form."""

import io
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from IPython.display import publish_display_data
from matplotlib.backends.backend_agg import FigureCanvasAgg

FigureCanvas = FigureCanvasAgg
MARK, STACKED = "<!-- narrow -->", "<!-- stacked -->"


def show(**_: Any) -> None:
    """Publish each figure and, where its shape allows, the same again for a narrow screen."""
    for figure in map(plt.figure, plt.get_fignums()):
        forms = _as_svg(figure)
        if _stack(figure):
            forms += MARK + _as_svg(figure) + STACKED
        elif _narrow(figure):
            forms += MARK + _as_svg(figure)
        publish_display_data({"image/svg+xml": forms})
    plt.close("all")


def _as_svg(figure: Any) -> str:
    stream = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "book"}):
        figure.savefig(stream, format="svg", dpi=200, bbox_inches="tight", metadata={"Date": None})
    return stream.getvalue()


def _narrow(figure: Any) -> bool:
    """Draw a single panel smaller, for larger type. A legend that would crowd it goes below."""
    if len(figure.axes) > 2 or any(ax.images or ax.child_axes for ax in figure.axes):
        return False
    ax, legend = figure.axes[0], figure.axes[0].get_legend()
    beside = legend and legend.get_window_extent().x1 > ax.get_window_extent().x1
    if legend and (beside or legend.get_frame_on()):
        legend.set_bbox_to_anchor((0.5, -0.18))
        legend.set_loc("upper center")
        figure.set_figheight(figure.get_figheight() + 0.22 * len(legend.get_texts()))
    figure.set_figwidth(min(figure.get_figwidth(), 4.8))
    return True


def _stack(figure: Any) -> bool:
    panels = [ax for ax in figure.axes if ax.get_subplotspec()]
    grids = {ax.get_subplotspec().get_gridspec().get_geometry() for ax in panels}
    if grids not in ({(1, 2)}, {(1, 3)}) or any(ax.images for ax in panels):
        return False
    grid, first = figure.add_gridspec(len(panels), 1, hspace=0.06), panels[0]
    for row, ax in enumerate(panels):
        ax.set_subplotspec(grid[row])
        if ax.get_shared_y_axes().joined(ax, first):
            ax.tick_params(labelleft=True)
            ax.set_ylabel(ax.get_ylabel() or first.get_ylabel())
    figure.set_size_inches(4.2, len(panels) * min(figure.get_figheight(), 3.6))
    return True
