# Matrices and data frames as the double matrices that the library reads. Categories are coded as
# the command and Python code them: a variable "column=level" for each level, but one for a pair.

# The command's limit, so that it can apply every model from here.
most_levels <- 256

dummy_levels <- function(levels) {
  if (length(levels) == 2) levels[2] else levels
}

dummy_names <- function(column, levels) {
  paste0(column, "=", dummy_levels(levels))
}

dummy_coding <- function(column, levels) {
  coding <- 1 * outer(levels, dummy_levels(levels), `==`)
  dimnames(coding) <- list(levels, dummy_names(column, levels))
  coding
}

is_categorical <- function(column) {
  is.factor(column) || is.character(column)
}

# An empty cell in a file of text is a missing value, not a category.
as_labels <- function(column) {
  labels <- as.character(column)
  replace(labels, which(labels == ""), NA)
}

levels_of <- function(column, name) {
  most <- most_levels
  if (is.factor(column)) {
    levels <- setdiff(levels(droplevels(column)), "")
  } else {
    levels <- sort(unique(as_labels(column)))
    is_word <- is.na(suppressWarnings(as.double(levels)))
    if (!all(is_word)) {
      fail("column ", quoted(name), " holds numbers as text",
           if (any(is_word)) paste(", and words such as", quoted(levels[is_word][1])),
           ": convert it with as.numeric(), or with factor() if they are categories", kind = "data")
    }
    # With most labels on one row alone, the dummies would fit anything.
    most <- min(most, max(2, length(column) %/% 2))
  }
  if (length(levels) == 0) fail("column ", quoted(name), " has no values", kind = "data")
  if (length(levels) > most) {
    fail("column ", quoted(name), " has ", length(levels), " different labels in ", length(column),
         " rows, too many for categories: leave it out", kind = "data")
  }
  levels
}

find_levels <- function(table) {
  if (!is.data.frame(table)) return(list())
  columns <- Filter(is_categorical, as.list(table))
  refuse_repeats(names(table)[names(table) %in% names(columns)])
  Map(levels_of, columns, names(columns))
}

refuse_repeats <- function(names) {
  repeats <- unique(names[duplicated(names)])
  if (length(repeats) > 0) fail("more than one column is named ", quoted(repeats), kind = "data")
}

as_known_factor <- function(column, name, levels) {
  labels <- as_labels(column)
  unseen <- setdiff(labels, c(levels, NA))
  if (length(unseen) > 0) {
    fail("column ", quoted(name), " has the level ", quoted(unseen), ", but the fit saw only ",
         quoted(levels), kind = "data")
  }
  factor(labels, levels, exclude = if (anyNA(levels)) NULL else NA)
}

as_numbers <- function(column, name) {
  if (!is.numeric(column) && !is.logical(column)) {
    fail("column ", quoted(name), " holds ", setdiff(c(class(column), typeof(column)), "AsIs")[1],
         " values, not numbers",
         if (is.object(column) && is.double(column)) ": convert it with as.numeric()",
         kind = "data")
  }
  if (is.matrix(column)) column + 0 else as.double(column)
}

encode_column <- function(column, name, levels) {
  if (is.null(levels)) return(as_numbers(column, name))
  dummy_coding(name, levels)[as_known_factor(column, name, levels), , drop = FALSE]
}

# A column that is itself a matrix, as spectra often are, becomes the columns nir.1, nir.2, ...
flattened <- function(frame) {
  if (!any(vapply(frame, is.matrix, NA))) return(frame)
  parts <- lapply(frame, function(column) if (is.matrix(column)) unclass(column) else column)
  data.frame(parts, check.names = FALSE, row.names = if (has_row_names(frame)) row.names(frame))
}

has_row_names <- function(frame) {
  .row_names_info(frame) > 0
}

encode_frame <- function(frame, levels) {
  parts <- Map(encode_column, frame, names(frame), as.list(levels)[names(frame)])
  x <- if (length(parts) > 0) do.call(cbind, parts) else matrix(0, nrow(frame), 0)
  rownames(x) <- if (has_row_names(frame)) row.names(frame)
  x
}

# A double matrix comes back as it is, without a copy.
as_rows <- function(table, name, levels = list()) {
  if (is.null(table)) return(NULL)
  if (is.data.frame(table)) return(encode_frame(flattened(table), levels))
  if (length(dim(table)) > 2) fail(name, " has more than two dimensions")
  if (!is.matrix(table)) table <- as.matrix(table)
  if (!is.numeric(table) && !is.logical(table)) {
    fail(name, " holds ", typeof(table), " values: give numbers, or a data frame", kind = "data")
  }
  if (!is.double(table)) storage.mode(table) <- "double"
  table
}

# The columns from which a model's variables are made, in their order.
source_columns <- function(variables, levels) {
  columns <- variables
  for (name in names(levels)) columns[variables %in% dummy_names(name, levels[[name]])] <- name
  columns[!duplicated(columns) | columns == variables]
}

columns_named <- function(table, name, wanted) {
  given <- column_names(table, name)
  if (identical(given, wanted)) return(table)
  if (!all(wanted %in% given)) {
    fail(name, " has no column ", quoted(setdiff(wanted, given)), kind = "data")
  }
  refuse_repeats(wanted)
  refuse_repeats(given[given %in% wanted])
  table[, match(wanted, given), drop = FALSE]
}

# Takes the model's columns by name if both it and the table have names, and otherwise by position.
# A data frame may hold either the categories or their dummies.
aligned_rows <- function(table, name, variables, by_name, levels) {
  if (!by_name || is.null(colnames(table))) return(as_rows(table, name, levels))
  if (is.data.frame(table)) table <- flattened(table)
  is_coded <- !is.data.frame(table) || all(variables %in% names(table))
  wanted <- if (is_coded) variables else source_columns(variables, levels)
  as_rows(columns_named(table, name, wanted), name, levels)
}

# A column that has no name is called x3, or y1.
column_names <- function(table, name) {
  names <- colnames(table)
  made_up <- sprintf(if (name == "y") "y%d" else "x%d", seq_len(ncol(table)))
  if (is.null(names)) made_up else ifelse(is.na(names) | names == "", made_up, names)
}
