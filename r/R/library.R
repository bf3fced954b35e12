# The way into the library, its lists, and its failures as R's errors.

ask_library <- function(job, ...) {
  .Call(C_run, job, list(...))
}

tables <- local({
  cached <- NULL
  function() {
    if (is.null(cached)) cached <<- ask_library("tables")
    cached
  }
})

table_frame <- function(records, fields) {
  columns <- lapply(stats::setNames(nm = fields), function(name) {
    values <- lapply(records, `[[`, name)
    if (all(lengths(values) == 1)) unlist(values) else I(values)
  })
  data.frame(columns, row.names = names(records))
}

ica_stages <- function() {
  table_frame(tables()$stages, c("title", "rotation", "needs_criteria", "options"))
}

ica_options <- function(stages = NULL) {
  options <- table_frame(tables()$options, c("default", "values", "help"))
  if (is.null(stages)) options else options[options_read(stages), ]
}

ica_arrays <- function() {
  table_frame(tables()$arrays, c("shape", "per_cluster", "help"))
}

ica_flags <- function() {
  table_frame(tables()$flags, c("bit", "text"))
}

# A field of each stage that the library knows, which "imported" is not.
stages_field <- function(stages, name) {
  unlist(lapply(tables()$stages[stages], `[[`, name), use.names = FALSE)
}

check_stages <- function(stages) {
  known <- names(tables()$stages)
  if (!is.character(stages) || length(stages) == 0) {
    fail("the stages must be named, from: ", toString(known))
  }
  if (!all(stages %in% known)) {
    fail("there is no stage ", quoted(setdiff(stages, known)), "; there are: ", toString(known))
  }
}

# A rotation that has nothing before it begins by whitening.
options_read <- function(stages, has_base = FALSE) {
  check_stages(stages)
  whitens <- !has_base && stages_field(stages[1], "rotation")
  unique(stages_field(c(if (whitens) "whiten", stages), "options"))
}

fail <- function(..., kind = "argument") {
  stop(errorCondition(paste0(...), class = c(paste0("ica_error_", kind), "ica_error")))
}

# The C code calls this, once the library has returned.
library_failed <- function(status, message) {
  fail(message, kind = tolower(sub("^ICA_ERR_", "", status)))
}

# The library names a cell by two offsets. `matrices` has the names that the user knows it by.
naming_cells <- function(matrices, expression) {
  tryCatch(expression, ica_error = function(error) {
    error$message <- reword(error$message, matrices)
    stop(error)
  })
}

reword <- function(message, matrices) {
  parts <- function(pattern) regmatches(message, regexec(pattern, message))[[1]][-1]
  column <- function(name, offset) {
    names <- colnames(matrices[[name]])
    index <- as.integer(offset) + 1L
    paste("column", if (is.null(names)) paste(index, "of", name) else quoted(names[index]))
  }
  if (length(cell <- parts("^(\\w+)\\[(\\d+), (\\d+)\\] is (.*)")) > 0) {
    subject <- if (cell[1] == "weights") "the weight" else column(cell[1], cell[3])
    row <- row_labels(matrices$x, as.integer(cell[2]) + 1L)
    return(paste(subject, "is", sub("^NaN", "NA or NaN", cell[4]), "in row", row))
  }
  if (length(whole <- parts("^column (\\d+) of (\\w+) (.*)")) > 0) {
    return(paste(column(whole[2], whole[1]), whole[3]))
  }
  message
}

row_labels <- function(x, rows) {
  if (is.null(rownames(x))) as.character(rows) else rownames(x)[rows]
}

# Enough to find the fault, in a line or two.
first_few <- function(items, most = 5) {
  more <- length(items) - most
  paste0(toString(utils::head(items, most)), if (more > 0) paste(" and", more, "more"))
}

quoted <- function(names) {
  first_few(encodeString(names, quote = "\""))
}
