# Pictures of a model, in base graphics.

plot.ica_model <- function(x, type = NULL, cluster = NULL, ...) {
  if (is.null(type)) type <- if (max(x$components) > 0) "components" else "profile"
  type <- match.arg(type, c("components", "profile", "sources", "fitted"))
  clusters <- if (is.null(cluster)) seq_len(x$clusters) else checked_cluster(x, cluster)
  panels <- switch(type, components = component_panels, profile = profile_panels,
                   sources = source_panels, fitted = fitted_panels)(x, clusters)
  if (length(panels) == 0) fail("this model has no ", type, " to draw")
  # As many panels as stay legible on one page.
  grid <- rev(grDevices::n2mfrow(min(length(panels), 6)))
  if (length(panels) > 1) {
    old <- graphics::par(mfrow = if (type == "sources") c(prod(grid), 1) else grid,
                         mar = c(4, 4, 2, 1))
    on.exit(graphics::par(old))
  }
  if (length(panels) > prod(grid) && grDevices::dev.interactive()) {
    asked <- grDevices::devAskNewPage(TRUE)
    on.exit(grDevices::devAskNewPage(asked), add = TRUE)
  }
  for (panel in panels) do.call(panel$draw, utils::modifyList(panel$arguments, list(...)))
  invisible(x)
}

panel <- function(draw, ...) {
  list(draw = draw, arguments = list(...))
}

bars <- function(height, ...) {
  margins <- graphics::par("mai")
  room <- max(graphics::strwidth(names(height), "inches")) + 0.3
  margins[2] <- min(room, graphics::par("fin")[1] / 2)
  old <- graphics::par(mai = margins)
  on.exit(graphics::par(old))
  graphics::barplot(rev(height), horiz = TRUE, las = 1, border = NA, ...)
  graphics::abline(v = 0)
}

cluster_colors <- function(object) {
  grDevices::hcl.colors(max(2, object$clusters), "Dark 3")
}

# A panel for each column of each cluster's matrix.
column_panels <- function(object, clusters, matrix_of, panel_of) {
  unlist(recursive = FALSE, lapply(clusters[object$components[clusters] > 0], function(cluster) {
    values <- matrix_of(cluster)
    lapply(colnames(values), function(name) {
      title <- if (object$clusters > 1) paste0(name, ", cluster ", cluster) else name
      panel_of(stats::setNames(values[, name], rownames(values)), title, cluster)
    })
  }))
}

component_panels <- function(object, clusters) {
  has_rows <- !is.null(object$rows)
  column_panels(object, clusters, function(cluster) {
    if (!has_rows) return(named_array(object, "mixing", cluster))
    ica_correlations(object, cluster = cluster)
  }, function(values, title, cluster) {
    panel(bars, height = values, main = title, col = cluster_colors(object)[cluster],
          xlab = if (has_rows) "correlation" else "mixing", xlim = if (has_rows) c(-1, 1))
  })
}

source_panels <- function(object, clusters) {
  strongest <- predict(object, type = "cluster")
  column_panels(object, clusters, function(cluster) {
    predict(object, type = "sources", cluster = cluster)
  }, function(values, title, cluster) {
    panel(graphics::plot.default, x = replace(values, which(strongest != cluster), NA),
          type = if (object$clusters > 1) "h" else "l", main = title, xlab = "row", ylab = "",
          col = cluster_colors(object)[cluster])
  })
}

profile_panels <- function(object, clusters) {
  if (is.null(named_array(object, "profile"))) return(list())
  reach <- max(abs(unlist(ica_get(object, "profile"))))
  lapply(clusters, function(cluster) {
    panel(bars, height = named_array(object, "profile", cluster), xlim = c(-reach, reach),
          main = cluster_names(object)[cluster], col = cluster_colors(object)[cluster],
          xlab = "deviations from all rows")
  })
}

fitted_panels <- function(object, clusters) {
  values <- as.matrix(fitted(object))
  if (predicts_criteria(object)) colnames(values) <- object$criteria
  actual <- observed(object, values)
  strongest <- predict(object, type = "cluster")
  shown <- strongest %in% clusters
  draw <- function(x, y, ...) {
    graphics::plot.default(x, y, ...)
    graphics::abline(0, 1)
  }
  lapply(seq_len(ncol(values)), function(column) {
    panel(draw, x = values[shown, column], y = actual[shown, column], pch = 20,
          col = cluster_colors(object)[strongest[shown]], main = colnames(values)[column],
          xlab = "fitted (in sample)", ylab = "observed")
  })
}
