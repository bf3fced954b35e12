"""Pictures of fitted estimators, on matplotlib. Each function returns its figure."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.stats import gennorm

from ._abi import Floats
from ._estimators.base import Estimator
from ._estimators.columns import column_names
from ._estimators.whitening import Whitening
from ._frames import Frame
from ._model import MaskedTable, Model
from ._tables import flags_in

__all__ = [
    "cluster_choice",
    "correlations",
    "densities",
    "local_components",
    "memberships",
    "order",
    "pca_beside_ica",
    "sources",
    "stability",
]

_BLUE = "#1f5fa8"
_GREY = "#7d8590"
_ORANGE = "#d9731a"
_MOST_PANELS_ACROSS = 4
_MOST_POINTS = 2000
_MOST_LABELLED_CELLS = 600


def sources(
    estimator: Estimator,
    X: Any,
    y: Any = None,
    *,
    components: Sequence[int] | None = None,
    cluster: int | None = None,
    rate: float | None = None,
) -> Figure:
    """Draw each component of X as a trace, scaled to its own range.

    Parameters
    ----------
    components : sequence of int, optional
        The columns of ``transform`` to draw; by default all.
    cluster : int, optional
        Draw one cluster's components only.
    rate : float, optional
        Rows a second, to label the axis in seconds.
    """
    values = estimator._transform(X, y, cluster)
    names = _component_names(estimator._model, cluster)
    chosen = list(range(len(names)) if components is None else components)
    figure, axes = plt.subplots(figsize=(9, 0.9 + 0.42 * len(chosen)), layout="constrained")
    times = np.arange(len(values)) / (rate or 1)
    for place, component in enumerate(chosen):
        trace = values[:, component]
        axes.plot(times, 0.48 * trace / (np.abs(trace).max() or 1) - place, color=_BLUE, lw=0.6)
    axes.set_yticks(-np.arange(len(chosen)), [names[component] for component in chosen])
    axes.set(xlabel="Time (s)" if rate else "Row", ylim=(0.4 - len(chosen), 0.6))
    axes.margins(x=0)
    axes.tick_params(axis="y", length=0)
    axes.spines[["left", "top", "right"]].set_visible(False)
    return figure


def local_components(
    estimator: Estimator, X: Any, y: Any = None, *, components: tuple[int, int] = (0, 1)
) -> Figure:
    """Plot the rows on two components of each cluster, shaded by their membership in it.

    Each panel is framed on the cluster's own rows, so far-off rows of others may lie outside it.
    """
    model = estimator._model
    memberships = model.memberships(*estimator._checked(X, y), **estimator._apply_options())
    figure, panels = _grid(model.n_clusters, 3.8, 3.6)
    shade = plt.cm.ScalarMappable(Normalize(0, 1), "Blues")
    for cluster, axes in enumerate(panels):
        weights = memberships[:, cluster]
        axes.set_title(f"Cluster {cluster} (size {weights.sum():.0f})")
        if max(components) >= model.n_components[cluster]:
            message = f"has {model.n_components[cluster]} component(s)"
            axes.text(0.5, 0.5, message, ha="center", transform=axes.transAxes)
            axes.set(xticks=[], yticks=[])
            continue
        points = estimator._transform(X, y, cluster)[:, list(components)]
        order = np.argsort(weights)  # members on top
        colours = shade.to_rgba(weights[order])
        across, up = points[order].T
        axes.scatter(across, up, c=colours, s=16, edgecolors="#b4bcc6", linewidths=0.3)
        reach = 1.1 * np.abs(points[weights >= weights.max() / 2]).max()
        names = _component_names(model, cluster)
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        axes.set(xlabel=names[components[0]], ylabel=names[components[1]])
    figure.colorbar(shade, ax=panels, label="Membership", shrink=0.8)
    return figure


def correlations(estimator: Estimator, X: Any, y: Any = None, sample_weight: Any = None) -> Figure:
    """Draw each cluster's correlations of columns with components, with a dash where constant."""
    tables = estimator._correlations(X, y, sample_weight)
    model = estimator._model
    columns = column_names(model, len(tables[0]))
    widths = [max(1, components) for components in model.n_components]
    figure, panels = plt.subplots(
        ncols=len(tables),
        width_ratios=widths,
        figsize=(2.6 + 0.62 * sum(widths), 1.1 + 0.3 * len(columns)),
        sharey=True,
        squeeze=False,
        layout="constrained",
    )
    shade = plt.cm.ScalarMappable(Normalize(-1, 1), "RdBu_r")
    for cluster, (axes, table) in enumerate(zip(panels[0], tables, strict=True)):
        if table.size:
            axes.imshow(table, norm=shade.norm, cmap=shade.cmap, aspect="auto")
        if table.size <= _MOST_LABELLED_CELLS:
            _label_cells(axes, table)
        if len(columns) > model.n_features:
            axes.axhline(model.n_features - 0.5, color="black", lw=0.8)
        axes.set_xticks(range(table.shape[1]), _component_names(model, cluster))
        axes.set_yticks(range(len(columns)), columns, parse_math=False)
        axes.set_title(f"Cluster {cluster}" if len(tables) > 1 else "")
        axes.tick_params(length=0)
    figure.colorbar(shade, ax=panels, label="Correlation", shrink=0.8)
    return figure


def _label_cells(axes: Axes, table: MaskedTable) -> None:
    constant = np.ma.getmaskarray(table)
    for (row, col), value in np.ndenumerate(table.data):
        text = "\N{EM DASH}" if constant[row, col] else f"{value:z.2f}"
        colour = "white" if abs(value) > 0.6 and not constant[row, col] else "black"
        axes.text(col, row, text, ha="center", va="center", color=colour, fontsize=8.5)


def pca_beside_ica(estimator: Estimator, X: Any, brands: Sequence[str] | None = None) -> Figure:
    """Show how cleanly PCA and a fitted ICA give one dimension to each brand.

    X holds a 0/1 column for each use of a brand. Each dimension is matched to a brand, and plotted
    against the number of uses that each respondent has for it. Bands that do not overlap mean
    that the dimension measures that brand alone.

    Parameters
    ----------
    brands : sequence of str, optional
        Each column's brand. By default its name without trailing digits: "A" for "A1" and "A2".
    """
    independent = estimator._transform(X)
    frame, _ = estimator._checked(X)
    model, uses = (
        estimator._model,
        np.asarray(frame.numbers if isinstance(frame, Frame) else X, np.float64),
    )
    if brands is None:
        names = column_names(model, model.n_features)
        brands = [name.rstrip("0123456789") or name for name in names] if model.names else names
    if len(brands) != model.n_features:
        raise ValueError(f"brands has {len(brands)} entries, but X has {model.n_features} columns")
    labels = np.array(brands)
    counts = {brand: uses[:, labels == brand].sum(axis=1) for brand in dict.fromkeys(brands)}
    counts = {brand: count for brand, count in counts.items() if np.ptp(count)}
    principal = Whitening(independent.shape[1], random_state=0).fit(uses)._transform(uses)

    across = min(independent.shape[1], len(counts))
    figure = plt.figure(figsize=(0.7 + 1.6 * across, 4.5), layout="constrained")
    top, bottom = figure.subplots(2, across, squeeze=False, sharey=True)
    _draw_brands(top, principal, counts, "PCA", _GREY)
    _draw_brands(bottom, independent, counts, "ICA", _BLUE)
    figure.supxlabel("Number of uses that a respondent has for the brand", fontsize=10)
    return figure


def _draw_brands(
    panels: NDArray[Any], values: Floats, counts: dict[str, Floats], method: str, colour: str
) -> None:
    brands, totals = list(counts), np.column_stack(list(counts.values()))
    matches = np.corrcoef(totals, values, rowvar=False)[: len(brands), len(brands) :]
    pairs = zip(*linear_sum_assignment(np.abs(matches), maximize=True), strict=True)
    jitter = np.random.default_rng(0).uniform(-0.27, 0.27, len(values))
    for axes, (brand, component) in zip(panels, pairs, strict=True):
        match = matches[brand, component]
        heights = np.sign(match) * values[:, component]
        axes.scatter(totals[:, brand] + jitter, heights, s=5, color=colour, alpha=0.5, lw=0)
        axes.set_title(f"{brands[brand]}: r = {abs(match):.2f}", fontsize=10, parse_math=False)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel(f"{method} dimension", color=colour, fontsize=11, fontweight="bold")


def stability(estimator: Any, *, threshold: float = 0.9) -> Figure:
    """Draw how well each component recurs across starts, marking those under `threshold`.

    Takes an estimator, or the result of `icalib.mne.fit`, that was fitted from several starts.
    """
    scores = getattr(estimator, "stability_", None)
    if scores is None:
        raise ValueError("stability needs a fit with n_init (LocalICA: rotation_n_init) above 1")
    clusters = scores if isinstance(scores, list) else [scores]
    figure, panels = _grid(len(clusters), max(3.2, 1.2 + 0.22 * max(map(len, clusters))), 3)
    for cluster, (axes, heights) in enumerate(zip(panels, clusters, strict=True)):
        colours = [_BLUE if height >= threshold else _ORANGE for height in heights]
        axes.bar(range(len(heights)), heights, color=colours)
        axes.axhline(threshold, color="black", lw=0.8, ls="--")
        axes.set(xlabel="Component", ylabel="Stability", ylim=(0, 1.02))
        axes.set_xticks(range(len(heights)), map(str, range(len(heights))), fontsize=8)
        recurring = f"{(heights >= threshold).sum()} of {len(heights)} components recur"
        axes.set_title(f"Cluster {cluster}: {recurring}" if len(clusters) > 1 else recurring)
        axes.margins(x=0.01)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def densities(
    estimator: Estimator,
    X: Any,
    *,
    components: Sequence[int] | None = None,
    cluster: int | None = None,
) -> Figure:
    """Draw the density that AMICA fitted to each source, and its terms, over a histogram of X's.

    With several models, `cluster` chooses one, and rows count by their membership in it.
    """
    model = estimator._model
    index = model._cluster(cluster)
    if (shapes := model.get("densities", index)) is None:
        raise ValueError("densities needs a fit by AMICA")
    rows, options = estimator._checked(X, None), estimator._apply_options()
    values = model.transform(*rows, cluster=index, **options)
    weights = model.memberships(*rows, **options)[:, index]
    values, weights = values[weights > 0], weights[weights > 0]
    chosen = list(range(len(shapes)) if components is None else components)
    names = _component_names(model, index)
    figure, panels = _grid(len(chosen), 2.6, 1.9)
    for axes, component in zip(panels, chosen, strict=True):
        source = values[:, component]
        ends = np.quantile(source, [0.0005, 0.9995], weights=weights, method="inverted_cdf")
        counts, edges = np.histogram(source, 60, tuple(ends), weights=weights)
        heights = counts / weights.sum() / np.diff(edges)
        axes.stairs(heights, edges, fill=True, color=_GREY, alpha=0.35)
        grid = np.linspace(edges[0], edges[-1], 400)
        alpha, mu, beta, rho = shapes[component].reshape(4, -1)
        terms = alpha * gennorm.pdf(grid[:, None], rho, mu, 1 / beta)
        axes.plot(grid, terms, color=_ORANGE, lw=0.7)
        axes.plot(grid, terms.sum(axis=1), color=_BLUE, lw=1.4)
        # On a log scale, since the tails are what tells sources apart.
        axes.set(title=names[component], yscale="log")
        axes.set_ylim(heights[heights > 0].min() / 2, 2 * heights.max())
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def memberships(
    estimator: Estimator, X: Any, y: Any = None, *, rate: float | None = None, window: int = 1
) -> Figure:
    """Draw the probability of each cluster, such as each of AMICA's models, along the rows.

    Parameters
    ----------
    rate : float, optional
        Rows a second, to label the axis in seconds.
    window : int
        Draw the mean of each run of this many rows. Runs grow until there are at most 2,000.
    """
    shares = estimator._model.memberships(*estimator._checked(X, y), **estimator._apply_options())
    starts = np.arange(0, len(shares), max(window, -(-len(shares) // _MOST_POINTS)))
    edges = np.append(starts, len(shares))
    means = np.add.reduceat(shares, starts) / np.diff(edges)[:, None]
    figure, axes = plt.subplots(figsize=(9, 2.6), layout="constrained")
    labels = [f"Cluster {cluster}" for cluster in range(means.shape[1])]
    axes.stackplot(edges / (rate or 1), np.r_[means, means[-1:]].T, labels=labels, step="post")
    axes.set(xlabel="Time (s)" if rate else "Row", ylabel="Probability", ylim=(0, 1))
    axes.margins(x=0)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def cluster_choice(estimator: Estimator) -> Figure:
    """Draw the evidence for each number of clusters that ``n_clusters="choose"`` tried.

    A number whose fit raised flags is hollow, and the legend names them.
    """
    model = estimator._model
    if (tried := model.get("candidates")) is None:
        raise ValueError("cluster_choice needs a fit with n_clusters='choose'")
    counts, evidence, bits = tried.T[:3]
    gains = evidence - evidence[0]
    figure, axes = plt.subplots(figsize=(max(6, 2 + 0.4 * len(counts)), 4), layout="constrained")
    axes.plot(counts, gains, color=_GREY, lw=1, zorder=1)
    markers = cycle("osD^vP")
    for flags in np.unique(bits):
        names = ", ".join(flag.name for flag in flags_in(int(flags)))
        colour, face = (_ORANGE, "white") if flags else (_BLUE, _BLUE)
        points = counts[bits == flags], gains[bits == flags]
        axes.plot(*points, next(markers), color=colour, mfc=face, label=names or "no flags")
    axes.axvline(model.n_clusters, color=_BLUE, lw=0.8, ls="--", zorder=0)
    axes.set(xlabel="Clusters", ylabel="Log evidence, less that of one cluster", xticks=counts)
    axes.set_title(f"{model.n_clusters} cluster{'s' * (model.n_clusters > 1)} chosen")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", frameon=False, fontsize=9)
    return figure


def order(estimator: Estimator) -> Figure:
    """Draw the curve by which the number of components was chosen, and mark the choice.

    Takes an estimator whose `n_components` was "mle", "stable" or a share of the variance.
    """
    model = estimator._model
    curve = model.get("order_curve")
    if curve is None or curve.size == 0:
        raise ValueError("order needs a fit that chose among several n_components")
    orders, scores = curve
    rule = model.options["whiten"]["components"]
    figure, (axes,) = _grid(1, 5, 3.2)
    axes.plot(orders, scores, color=_BLUE, marker=".")
    axes.axvline(model["chosen_order"].item(), color=_ORANGE, ls="--")
    labels = {"mle": "Log evidence", "stable": "Sources that recur"}
    axes.set(xlabel="Principal components", ylabel=labels.get(rule, "Share of the variance"))
    axes.set_title(f"{model['chosen_order'].item():.0f} components chosen")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _grid(count: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    across = min(count, _MOST_PANELS_ACROSS)
    down = -(-count // across)
    figure = plt.figure(figsize=(width * across + 0.6, height * down), layout="compressed")
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]


def _component_names(model: Model, cluster: int | None) -> list[str]:
    """Labels for the columns of ``transform``, counted from 0 as they are indexed."""
    prefix = "IC" if len(model.stages) > 1 else "PC"
    if cluster is not None or model.n_clusters == 1:
        return [f"{prefix} {index}" for index in range(model.n_components[cluster or 0])]
    clusters = range(model.n_clusters)
    return [f"Cluster {c}, {name}" for c in clusters for name in _component_names(model, c)]
