# Formulas: R's model frames as the rows of a fit.

local_ica <- function(formula, data, clusters = 2, ..., projection = NULL, rotation = "fastica",
                      weights, subset, na.action) { # nolint: object_name_linter.
  call <- match.call()
  if (!missing(formula) && is.character(formula) && length(formula) == 1) {
    call$formula <- formula <- stats::as.formula(formula, parent.frame())
  }
  if (missing(formula) || !inherits(formula, "formula")) {
    fail("local_ica() takes a formula first; for a matrix, use ica_fit()")
  }
  framed <- match(c("formula", "data", "weights", "subset", "na.action"), names(call), 0)
  framing <- call[c(1, framed)]
  framing[[1]] <- quote(stats::model.frame)
  framing$drop.unused.levels <- TRUE # nolint: object_name_linter.
  caller <- parent.frame()
  frame <- as_data_errors(eval(framing, caller))

  rows <- frame_rows(frame, learn_coding(frame))
  if (is.null(projection)) projection <- if (is.null(rows$y)) "fcv" else "local_rpca"
  stages <- c(projection, rotation)
  options <- list(...)
  if (!missing(clusters) || "clusters" %in% options_read(stages)) options$clusters <- clusters
  object <- fit_rows(rows, stages, options, call)
  object$model <- frame # where model.frame() looks
  object
}

# R's own complaints about a model frame, such as a column that is missing.
as_data_errors <- function(expression) {
  tryCatch(expression, simpleError = function(error) fail(conditionMessage(error), kind = "data"))
}

# The columns of a model frame that its formula's terms use: not the response, the weights, or `id`
# in y ~ . - id.
predictor_columns <- function(terms) {
  which(rowSums(as.matrix(attr(terms, "factors"))) > 0, useNames = FALSE)
}

# "factor(weekday)" is the column weekday to the user, and to a program that reads the model's file.
plain_name <- function(names) {
  gsub("`", "", gsub("\\b(?:as\\.)?factor\\((`[^`]+`|[\\w.]+)\\)", "\\1", names, perl = TRUE))
}

# What later rows need in order to be coded as these are.
learn_coding <- function(frame) {
  terms <- attr(frame, "terms")
  if (length(attr(terms, "term.labels")) == 0) fail("the formula has no predictors")
  if (attr(terms, "intercept") == 0) fail("the formula drops the intercept, which every fit has")
  if (!is.null(attr(terms, "offset"))) fail("the formula has an offset, which no stage takes")
  if (nrow(frame) == 0) fail("no rows are left after subset and na.action", kind = "data")
  used <- frame[c(seq_len(attr(terms, "response")), unname(predictor_columns(terms)))]
  names(used) <- plain_name(names(used))
  contrasts <- lapply(Filter(is.factor, as.list(used)), attr, "contrasts")
  list(terms = terms, levels = find_levels(used), contrasts = contrasts)
}

coded_column <- function(column, name, coding) {
  levels <- coding$levels[[name]]
  if (is.null(levels)) return(as_numbers(column, name))
  if (length(levels) < 2) fail("column ", quoted(name), " has only one level", kind = "data")
  own <- coding$contrasts[[name]]
  column <- as_known_factor(column, name, levels)
  attr(column, "contrasts") <- if (is.null(own)) dummy_coding("", levels) else own
  column
}

predictor_matrix <- function(frame, coding) {
  terms <- attr(frame, "terms")
  names <- plain_name(names(frame))
  used <- predictor_columns(terms)
  for (i in used) frame[[i]] <- coded_column(frame[[i]], names[i], coding)
  # model.matrix() would try to code these too.
  frame[-used] <- list(numeric(nrow(frame)))
  x <- stats::model.matrix(terms, frame)[, -1, drop = FALSE]
  colnames(x) <- plain_name(colnames(x))
  x
}

response_matrix <- function(frame, coding) {
  terms <- attr(frame, "terms")
  if (attr(terms, "response") == 0) return(NULL)
  if (!is.matrix(frame[[1]])) {
    return(encode_frame(stats::setNames(frame[1], plain_name(names(frame)[1])), coding$levels))
  }
  y <- as_numbers(frame[[1]], names(frame)[1])
  # cbind() names only those of its arguments that are bare columns.
  parts <- as.list(terms[[2]])[-1]
  if (identical(as.list(terms[[2]])[[1]], quote(cbind)) && length(parts) == ncol(y)) {
    given <- if (is.null(colnames(y))) character(ncol(y)) else colnames(y)
    colnames(y) <- ifelse(nzchar(given), given, vapply(parts, deparse1, ""))
  }
  y
}

frame_rows <- function(frame, coding) {
  list(x = predictor_matrix(frame, coding), y = response_matrix(frame, coding),
       weights = stats::model.weights(frame), na_action = attr(frame, "na.action"), coding = coding)
}

formula_rows <- function(coding, data, with_response, na_action = stats::na.pass) {
  terms <- if (with_response) coding$terms else stats::delete.response(coding$terms)
  if (is.matrix(data)) data <- as.data.frame(data)
  frame_rows(as_data_errors(stats::model.frame(terms, data, na.action = na_action)), coding)
}

terms.ica_model <- function(x, ...) {
  if (is.null(x$coding$terms)) fail("this model was not fitted by a formula")
  x$coding$terms
}

formula.ica_model <- function(x, ...) {
  stats::formula(terms(x))
}
