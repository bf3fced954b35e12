# A model: the bytes of its file, and its arrays under the user's names.

new_model <- function(about, names = unlist(about$names), coding = NULL) {
  if (is.null(names)) {
    names <- c(sprintf("x%d", seq_len(about$variables)), sprintf("y%d", seq_len(about$criteria)))
  }
  structure(class = "ica_model", list(
    stages = c(about$projection, if (nzchar(about$rotation)) about$rotation),
    kind = about$kind,
    variables = names[seq_len(about$variables)],
    criteria = names[about$variables + seq_len(about$criteria)],
    is_named = length(about$names) > 0,
    clusters = length(about$components),
    components = unlist(about$components),
    settings = about$settings,
    release = about$release,
    coding = coding,
    arrays = about$arrays,
    bytes = about$bytes
  ))
}

ica_from_matrices <- function(unmixing, center = NULL, mixing = NULL) {
  given <- list(unmixing = as_rows(unmixing, "unmixing"), mixing = as_rows(mixing, "mixing"),
                center = as_rows(rbind(center), "center"))
  names <- if (!is.null(colnames(given$unmixing))) column_names(given$unmixing, "x")
  new_model(naming_cells(given, do.call(ask_library, c("import", given, list(names = names)))))
}

check_model <- function(object) {
  if (!inherits(object, "ica_model")) fail("this is not a model from icalib")
}

# A clustering gives lists even if it chose one cluster, so that scripts need not ask.
is_local <- function(object) {
  object$clusters > 1 || "clusters" %in% stages_field(object$stages[1], "options")
}

predicts_criteria <- function(object) {
  object$kind %in% c("regression", "pursuit")
}

cluster_names <- function(object) {
  paste("cluster", seq_len(object$clusters))
}

component_names <- function(object, cluster) {
  is_rotated <- length(object$stages) > 1 || object$stages[1] == "imported"
  sprintf(if (is_rotated) "IC%d" else "PC%d", seq_len(object$components[cluster]))
}

checked_cluster <- function(object, cluster) {
  if (is.null(cluster) && object$clusters == 1) return(1L)
  if (!is.numeric(cluster) || length(cluster) != 1 || !cluster %in% seq_len(object$clusters)) {
    fail("cluster must be a number from 1 to ", object$clusters)
  }
  as.integer(cluster)
}

# One cluster's result, or a list of them all.
by_cluster <- function(object, cluster, result) {
  if (!is.null(cluster) || !is_local(object)) return(result(checked_cluster(object, cluster)))
  stats::setNames(lapply(seq_len(object$clusters), result), cluster_names(object))
}

# NULL if the model lacks the array. The library's words for its shape say which names it gets.
named_array <- function(object, name, cluster = 1) {
  about <- tables()$arrays[[name]]
  values <- object$arrays[[if (about$per_cluster) cluster else 1]][[name]]
  if (is.null(values)) return(NULL)
  sides <- strsplit(about$shape, " x ", fixed = TRUE)[[1]]
  names <- list(variables = object$variables, criteria = object$criteria,
                columns = c(object$variables, object$criteria),
                components = component_names(object, cluster))
  dimnames(values) <- unname(names[sides])
  if (sides[1] == "1") stats::setNames(c(values), colnames(values)) else values
}

ica_get <- function(object, name, cluster = NULL) {
  check_model(object)
  if (!is.character(name) || length(name) != 1 || !name %in% names(tables()$arrays)) {
    fail("there is no array ", quoted(as.character(name)), "; see ica_arrays()")
  }
  if (!tables()$arrays[[name]]$per_cluster) return(named_array(object, name))
  by_cluster(object, cluster, function(cluster) named_array(object, name, cluster))
}

regression_table <- function(object, cluster) {
  slopes <- named_array(object, "coefficients", cluster)
  if (is.null(slopes)) fail("the slopes are beyond a double in these units", kind = "numeric")
  origin <- matrix(0, 1, length(object$variables))
  intercept <- ask_library("response", model = object$bytes, cluster = cluster, x = origin)
  rbind("(Intercept)" = c(intercept), t(slopes))
}

coef.ica_model <- function(object, cluster = NULL, ...) {
  chkDots(...)
  by_cluster(object, cluster, function(cluster) {
    if (object$kind != "regression") return(t(named_array(object, "unmixing", cluster)))
    drop_criteria(regression_table(object, cluster))
  })
}

sigma.ica_model <- function(object, cluster = NULL, ...) {
  chkDots(...)
  if (is.null(named_array(object, "noise"))) fail("this model has no regression, and so no noise")
  ica_get(object, "noise", cluster)
}

nobs.ica_model <- function(object, ...) {
  rows <- named_array(object, "rows")
  if (is.null(rows)) NA_real_ else rows
}
