# Applying a model to its own rows or to new ones.

# `y` is the criteria, TRUE to take them from `table`, or NULL to do without.
new_rows <- function(object, table, y, na_action = stats::na.pass) {
  if (length(object$criteria) == 0 || isFALSE(y)) y <- NULL
  coding <- object$coding
  if (is.null(coding$terms)) {
    rows <- list(x = aligned_rows(table, "x", object$variables, object$is_named, coding$levels))
  } else {
    rows <- formula_rows(coding, table, isTRUE(y), if (isTRUE(y)) na_action else stats::na.pass)
    if (isTRUE(y)) return(rows)
  }
  if (isTRUE(y) && (!object$is_named || is.null(colnames(table)))) {
    fail("give the criteria as y, since without column names they cannot be found")
  }
  rows$y <- criteria_rows(object, if (isTRUE(y)) table else y)
  rows
}

criteria_rows <- function(object, y) {
  if (is.null(y)) return(NULL)
  levels <- object$coding$levels
  if (is_categorical(y) && is.null(dim(y))) {
    y <- stats::setNames(data.frame(y), source_columns(object$criteria, levels)[1])
  }
  by_name <- object$is_named || is.data.frame(y)
  aligned_rows(y, "y", object$criteria, by_name, levels)
}

own_rows <- function(object, y) {
  rows <- object$rows
  if (is.null(rows)) fail("a model from a file or from matrices has no rows: give newdata")
  if (!isTRUE(y)) rows$y <- if (!isFALSE(y)) criteria_rows(object, y)
  rows
}

# As in predict.lm(), a row with a missing value gets missing results. The fit's own rows may also
# hold infinities, where it masked or dropped them.
rows_to_apply <- function(object, newdata, y) {
  check_model(object)
  if (object$kind == "residual" && (is.null(y) || isFALSE(y))) y <- TRUE
  is_own <- is.null(newdata)
  rows <- if (is_own) own_rows(object, y) else new_rows(object, newdata, y)
  if (!is.null(rows$y) && nrow(rows$y) != nrow(rows$x)) {
    fail("y has ", nrow(rows$y), " rows, but x has ", nrow(rows$x))
  }
  rows$labels <- rownames(rows$x)
  rows$na_action <- if (is_own) object$na.action
  is_gap <- if (is_own) Negate(is.finite) else is.na
  may_have_gaps <- if (is_own) !is.finite(sum(rows$x, rows$y)) else anyNA(rows$x) || anyNA(rows$y)
  if (may_have_gaps) without_gaps(rows, rowSums(is_gap(cbind(rows$x, rows$y))) == 0) else rows
}

without_gaps <- function(rows, is_whole) {
  rows$x <- rows$x[is_whole, , drop = FALSE]
  if (is.null(rows$labels)) rownames(rows$x) <- which(is_whole)
  rows$y <- rows$y[is_whole, , drop = FALSE]
  rows$weights <- rows$weights[is_whole]
  rows$places <- replace(cumsum(is_whole), !is_whole, NA)
  rows
}

apply_job <- function(job, object, rows, names, threads, ...) {
  options <- if (!is.null(threads)) list(threads = option_value(threads, "threads"))
  # It gets its names in here, where nothing else refers to it, or R would copy it.
  naming_cells(rows, {
    result <- ask_library(job, model = object$bytes, x = rows$x, y = rows$y, options = options, ...)
    if (!is.null(rows$places)) result <- result[rows$places, , drop = FALSE]
    dimnames(result) <- list(rows$labels, names)
    stats::napredict(rows$na_action, result)
  })
}

predict.ica_model <- function(object, newdata = NULL, type = NULL, cluster = NULL,
                              y = is.null(newdata), threads = NULL, ...) {
  chkDots(...)
  if (is.null(type)) type <- if (predicts_criteria(object)) "response" else "sources"
  type <- match.arg(type, c("response", "sources", "memberships", "cluster", "log_likelihood"))
  reads_y <- !type %in% c("response", "sources") || object$kind == "residual"
  rows <- rows_to_apply(object, newdata, if (reads_y) y)
  job <- function(name, names, ...) apply_job(name, object, rows, names, threads, ...)
  if (!is.null(cluster)) cluster <- checked_cluster(object, cluster)
  switch(
    type,
    response = drop_criteria(job("response", object$criteria, cluster = cluster)),
    sources = by_cluster(object, cluster, function(cluster) {
      job("sources", component_names(object, cluster), cluster = cluster)
    }),
    memberships = job("memberships", cluster_names(object)),
    cluster = strongest(job("memberships", cluster_names(object))),
    log_likelihood = as_vector(job("likelihood", NULL))
  )
}

strongest <- function(memberships) {
  stats::setNames(max.col(memberships, ties.method = "first"), rownames(memberships))
}

as_vector <- function(column) {
  stats::setNames(c(column), rownames(column))
}

# As in lm(), one criterion gives a vector.
drop_criteria <- function(values) {
  if (ncol(values) == 1) as_vector(values) else values
}

ica_remove <- function(object, components, newdata = NULL, cluster = NULL, y = NULL,
                       threads = NULL) {
  rows <- rows_to_apply(object, newdata, y)
  cluster <- checked_cluster(object, cluster)
  known <- component_names(object, cluster)
  if (is.logical(components) && length(components) == length(known)) components <- known[components]
  indices <- match(components, if (is.numeric(components)) seq_along(known) else known)
  if (anyNA(indices)) {
    fail("there is no component ", first_few(components[is.na(indices)]), " among ", length(known))
  }
  apply_job("remove", object, rows, object$variables, threads,
            cluster = cluster, components = unique(indices))
}

ica_rebuild <- function(object, sources, cluster = NULL, y = NULL, threads = NULL) {
  check_model(object)
  rows <- list(x = as_rows(sources, "sources"), y = criteria_rows(object, y))
  if (is.null(rows$x)) fail("sources is NULL")
  rows$labels <- rownames(rows$x)
  if (anyNA(rows$x)) rows <- without_gaps(rows, stats::complete.cases(rows$x))
  apply_job("rebuild", object, rows, object$variables, threads,
            cluster = checked_cluster(object, cluster))
}

# A job that sums over the rows, under one cluster's weights.
measure <- function(job, object, rows, cluster) {
  naming_cells(rows, ask_library(
    job, model = object$bytes, x = rows$x, y = rows$y, weights = rows$weights, cluster = cluster
  ))
}

ica_information_reduction <- function(object, newdata = NULL, cluster = NULL,
                                      y = is.null(newdata)) {
  rows <- rows_to_apply(object, newdata, y)
  unlist(by_cluster(object, cluster, function(k) measure("information", object, rows, k)))
}

ica_correlations <- function(object, newdata = NULL, cluster = NULL, y = TRUE) {
  rows <- rows_to_apply(object, newdata, y)
  by_cluster(object, cluster, function(cluster) {
    result <- measure("correlations", object, rows, cluster)
    columns <- c(object$variables, if (!is.null(rows$y)) object$criteria)
    dimnames(result) <- list(columns, component_names(object, cluster))
    result
  })
}

fitted.ica_model <- function(object, ...) {
  chkDots(...)
  if (predicts_criteria(object)) return(predict(object))
  # A model that predicts nothing fits x itself: each row by the cluster that it is most in.
  y <- stats::napredict(object$na.action, own_rows(object, TRUE)$y)
  clusters <- predict(object, type = "cluster")
  rebuilt <- matrix(NA_real_, length(clusters), length(object$variables),
                    dimnames = list(names(clusters), object$variables))
  for (cluster in unique(clusters[!is.na(clusters)])) {
    own <- which(clusters == cluster)
    sources <- predict(object, type = "sources", cluster = cluster)[own, , drop = FALSE]
    rebuilt[own, ] <- ica_rebuild(object, sources, cluster, unname(y[own, , drop = FALSE]))
  }
  rebuilt
}

# What fitted() is fitted to, in its shape and with its names.
observed <- function(object, fitted) {
  values <- own_rows(object, TRUE)[[if (predicts_criteria(object)) "y" else "x"]]
  fitted[] <- stats::naresid(object$na.action, values)
  fitted
}

residuals.ica_model <- function(object, ...) {
  values <- fitted(object, ...)
  observed(object, values) - values
}

model.matrix.ica_model <- function(object, ...) {
  chkDots(...)
  own_rows(object, FALSE)$x
}

weights.ica_model <- function(object, ...) {
  weights <- object$rows$weights
  if (!is.null(weights)) stats::napredict(object$na.action, weights)
}
