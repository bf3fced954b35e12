# Model files. Names travel in the model itself. Categories travel in the metadata of the command
# and of Python, so that both can apply a model from R to a table that still has its labels.

command_key <- "ica-command.columns"
reading_key <- "ica-command.reading"
python_key <- "icalib.estimator"

checked_path <- function(file) {
  if (!is.character(file) || length(file) != 1 || is.na(file)) fail("file must be one name")
  path.expand(file)
}

read_ica <- function(file) {
  about <- ask_library("load", path = checked_path(file))
  object <- new_model(about)
  notes <- unlist(about$metadata[c(command_key, python_key)])
  object$coding <- list(levels = noted_levels(c(object$variables, object$criteria), notes),
                        is_from_file = TRUE)
  object
}

write_ica <- function(object, file) {
  check_model(object)
  needs_notes <- length(object$coding$levels) > 0 && is.null(object$coding$is_from_file)
  metadata <- if (needs_notes) column_notes(object)
  ask_library("save", model = object$bytes, path = checked_path(file), metadata = metadata)
  invisible(object)
}

# The command's notes are in GVariant's text form and Python's in JSON. Both take these strings and
# lists.
as_literal <- function(text) {
  text <- gsub("([\"\\\\])", "\\\\\\1", enc2utf8(text))
  for (code in 1:31) text <- gsub(intToUtf8(code), sprintf("\\u%04x", code), text, fixed = TRUE)
  paste0("\"", text, "\"", recycle0 = TRUE)
}

as_list_literal <- function(items) {
  paste0("[", paste(items, collapse = ", "), "]")
}

column_notes <- function(object) {
  levels <- object$coding$levels
  x <- source_columns(object$variables, levels)
  y <- source_columns(object$criteria, levels)
  labels <- function(columns, none) {
    vapply(columns, function(name) {
      if (is.null(levels[[name]])) none else as_list_literal(as_literal(levels[[name]]))
    }, "")
  }
  entries <- sprintf("(%s, %s, %s)", as_literal(c(x, y)),
                     rep(c("false", "true"), c(length(x), length(y))), labels(c(x, y), "[]"))
  categories <- c(as_list_literal(labels(x, "null")), as_list_literal(labels(y, "null")))
  stats::setNames(nm = c(command_key, reading_key, python_key), c(
    sprintf("(0, 0, %s)", as_list_literal(entries)),
    "(2, [], [])", # letter case tells labels apart, as it does in R
    sprintf("{\"labels\": %s, \"categories\": %s}", as_list_literal(as_literal(x)),
            as_list_literal(categories))
  ))
}

# Every list of strings in the notes. R reads such a string as a constant, and evaluates nothing.
string_lists <- function(notes) {
  notes <- notes[validUTF8(as.character(notes))]
  string <- "\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'"
  all_of <- function(pattern, text) unlist(regmatches(text, gregexpr(pattern, text, perl = TRUE)))
  pieces <- all_of(sprintf("\\[(?:(?:%1$s)(?:, )?)++\\]|%1$s", string), as.character(notes))
  lapply(pieces[startsWith(as.character(pieces), "[")], function(piece) {
    strings <- all_of(string, piece)
    tryCatch(vapply(strings, str2lang, "", USE.NAMES = FALSE), error = function(e) NULL)
  })
}

# A list in the notes is a column's levels if the model has the variables that they would give.
# Lists and columns come in the same order, which tells apart two pairs that end alike.
noted_levels <- function(names, notes) {
  levels <- list()
  done <- 0
  for (labels in Filter(length, string_lists(notes))) {
    ending <- dummy_names("", labels)[1]
    for (first in which(endsWith(names, ending) & seq_along(names) > done)) {
      column <- substr(names[first], 1, nchar(names[first]) - nchar(ending))
      span <- first - 1 + seq_along(dummy_levels(labels))
      if (identical(names[span], dummy_names(column, labels))) {
        levels[[column]] <- labels
        done <- max(span)
        break
      }
    }
  }
  levels
}
