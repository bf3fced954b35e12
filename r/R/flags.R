# A model's flags as warnings, each of a class of its own.

has_bit <- function(flags, bit) {
  flags %/% bit %% 2 == 1
}

flag_names <- function(flags) {
  names(Filter(function(flag) any(has_bit(flags, flag$bit)), tables()$flags))
}

listed <- function(plural, items) {
  paste(if (length(items) == 1) sub("s$", "", plural) else plural, first_few(items))
}

# The library's advice writes an option as clusters=choose.
in_r_terms <- function(advice) {
  gsub("(\\w+)=([a-z]+)", "\\1 = \"\\2\"", advice)
}

flag_conditions <- function(object) {
  flags <- vapply(object$arrays, function(arrays) c(arrays[["flags"]]), 0)
  lapply(stats::setNames(nm = flag_names(flags)), function(name) {
    flag <- tables()$flags[[name]]
    subjects <- flag_subjects(object, flag, which(has_bit(flags, flag$bit)))
    places <- Map(listed, names(subjects), subjects)
    if (length(subjects$clusters) == object$clusters || length(subjects$components) > 0) {
      places$clusters <- NULL
    }
    places <- places[lengths(subjects[names(places)]) > 0]
    where <- if (length(places) > 0) paste0(" (", paste(places, collapse = "; "), ")")
    structure(class = c(paste0("ica_", name), "ica_warning", "warning", "condition"),
              c(list(message = paste0(in_r_terms(flag$text), where), call = NULL), subjects))
  })
}

flag_subjects <- function(object, flag, clusters) {
  array <- function(name, cluster = 1) if (!is.na(name)) named_array(object, name, cluster)
  marked <- function(name, cluster = 1) names(which(array(name, cluster) != 0))
  stretches <- array(flag$rows)
  rows <- if (!is.null(stretches)) sequence(stretches[, 2], from = stretches[, 1] + 1)
  components <- lapply(clusters, function(cluster) {
    suffix <- if (object$clusters > 1) paste(" of cluster", cluster) else ""
    paste0(marked(flag$components, cluster), suffix, recycle0 = TRUE)
  })
  list(rows = row_labels(object$rows$x, rows), columns = marked(flag$columns),
       components = unlist(components), clusters = clusters)
}

warn_of_flags <- function(object) {
  for (condition in flag_conditions(object)) warning(condition)
}
