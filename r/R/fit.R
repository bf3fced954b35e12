# Fitting. The rows of a fit are a list: x, y, weights, and the coding that made them.

ica_fit <- function(x, stages = "fastica", y = NULL, ..., weights = NULL, base = NULL) {
  if (inherits(x, "formula")) fail("ica_fit() takes a matrix or a data frame; use local_ica()")
  rows <- if (is.null(base)) table_rows(x, y, weights) else rows_for_model(base, x, y, weights)
  fit_rows(rows, stages, list(...), match.call(), base)
}

ica_refit <- function(object, x, y = NULL, ..., weights = NULL) {
  rows <- rows_for_model(object, x, y, weights)
  stages <- intersect(object$stages, names(tables()$stages))
  given <- Filter(Negate(is.null), list(...))
  kept <- kept_options(object)
  options <- checked_options(c(given, kept[setdiff(names(kept), names(given))]),
                             if (length(stages) > 0) stages else "fastica")
  run_fit("refit", rows, match.call(), object, options = options)
}

# What the model's stages read, but for the sizes, which a refit keeps, and the starts.
kept_options <- function(object) {
  is_start <- vapply(tables()$options, `[[`, NA, "matrix")
  keys <- setdiff(names(which(!is_start)), c("clusters", "components", "seed"))
  settings <- object$settings[intersect(names(object$settings), keys)]
  lapply(settings, utils::type.convert, as.is = TRUE)
}

table_rows <- function(x, y, weights) {
  if (is.null(x)) fail("x is NULL")
  if (is_categorical(y) && is.null(dim(y))) y <- data.frame(y = y)
  x_levels <- find_levels(x)
  y_levels <- find_levels(y)
  list(x = as_rows(x, "x", x_levels), y = as_rows(y, "y", y_levels), weights = weights,
       coding = list(levels = c(x_levels, y_levels)))
}

# New rows for the stages that made a model. The criteria come from x if they are not given.
rows_for_model <- function(object, x, y, weights) {
  check_model(object)
  if (is.null(y) && length(object$criteria) > 0) y <- TRUE
  rows <- new_rows(object, x, y, na_action = getOption("na.action", stats::na.omit))
  if (!is.null(weights) && !is.null(rows$na_action)) weights <- weights[-rows$na_action]
  rows$weights <- weights
  rows$coding <- object$coding
  rows
}

fit_rows <- function(rows, stages, options, call, base = NULL) {
  options <- checked_options(options, stages, has_base = !is.null(base))
  if (is.null(base) && !is.null(rows$y) && !any(stages_field(stages, "needs_criteria"))) {
    fail("there are criteria, but they are not read by ", toString(stages))
  }
  run_fit("fit", rows, call, base, options = options, stages = stages)
}

run_fit <- function(job, rows, call, earlier, ...) {
  if (!is.null(rows$weights)) {
    if (NCOL(rows$weights) != 1) fail("weights must be a vector")
    rows$weights <- as.double(as_numbers(rows$weights, "weights"))
  }
  columns <- if (is.null(earlier)) {
    c(column_names(rows$x, "x"), if (!is.null(rows$y)) column_names(rows$y, "y"))
  } else {
    c(earlier$variables, earlier$criteria)
  }
  is_named <- if (is.null(earlier)) !is.null(colnames(rows$x)) else earlier$is_named
  about <- naming_cells(rows, ask_library(
    job, x = rows$x, y = rows$y, weights = rows$weights, model = earlier$bytes,
    names = if (is_named) columns, ...
  ))
  object <- new_model(about, columns, rows$coding)
  object$rows <- rows[intersect(c("x", "y", "weights"), names(rows))]
  object$na.action <- rows$na_action # nolint: object_name_linter.
  object$call <- call
  warn_of_flags(object)
  object
}

checked_options <- function(options, stages, has_base = FALSE) {
  read <- options_read(stages, has_base)
  options <- Filter(Negate(is.null), options)
  keys <- names(options)
  if (length(options) > 0 && (is.null(keys) || !all(nzchar(keys)))) fail("options must be named")
  if (anyDuplicated(keys)) fail("option ", quoted(keys[duplicated(keys)]), " is given twice")
  if (!all(keys %in% names(tables()$options))) {
    fail("there is no option ", quoted(setdiff(keys, names(tables()$options))),
         "; see ica_options()", kind = "option")
  }
  if (!all(keys %in% read)) {
    fail("option ", quoted(setdiff(keys, read)), " is not read by ", toString(stages),
         kind = "option")
  }
  if (!"seed" %in% keys) options$seed <- sample.int(.Machine$integer.max, 1)
  Map(option_value, options, names(options))
}

option_value <- function(value, key) {
  if (tables()$options[[key]]$matrix) return(as_rows(value, key))
  if (length(value) != 1 || !(is.character(value) || is.numeric(value) || is.logical(value))) {
    fail("option ", key, " must be one number or word: ", tables()$options[[key]]$values,
         kind = "option")
  }
  if (is.character(value)) as.character(value) else as.double(value)
}
