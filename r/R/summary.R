# What a model says of itself, in print.

counted <- function(count, noun, plural = paste0(noun, "s")) {
  paste(format(count, big.mark = ",", scientific = FALSE), if (count == 1) noun else plural)
}

describe_model <- function(object) {
  titles <- vapply(object$stages, function(stage) c(stages_field(stage, "title"), stage)[1], "")
  title <- paste(titles, collapse = ", then ")
  counts <- unique(range(object$components))
  sizes <- c(
    if (!is.na(nobs(object))) counted(nobs(object), "row"),
    counted(length(object$variables), "variable"),
    if (length(object$criteria) > 0) counted(length(object$criteria), "criterion", "criteria"),
    if (is_local(object)) counted(object$clusters, "cluster"),
    paste0(if (length(counts) > 1) paste(counts[1], "to "), counted(max(counts), "component"),
           if (object$clusters > 1) " in each")
  )
  omitted <- stats::naprint(object$na.action)
  c(paste0(toupper(substr(title, 1, 1)), substring(title, 2)), toString(sizes),
    if (any(nzchar(omitted))) paste0("(", omitted, ")"))
}

scores <- function(object) {
  array <- function(name) named_array(object, name)
  rbind("in sample" = array("r2"), "held out" = array("held_out_r2"),
        "held out, one regression" = if (is_local(object)) array("global_held_out_r2"))
}

candidates <- function(object) {
  tried <- named_array(object, "candidates")
  if (is.null(tried)) return(NULL)
  data.frame(clusters = tried[, 1], evidence = tried[, 2],
             flags = vapply(tried[, 3], function(flags) toString(flag_names(flags)), ""))
}

shares <- function(object) {
  sizes <- vapply(seq_len(object$clusters), named_array, 0, object = object, name = "size")
  stats::setNames(sizes / sum(sizes), cluster_names(object))
}

summarise_cluster <- function(cluster, object) {
  array <- function(name) named_array(object, name, cluster)
  has_components <- object$components[cluster] > 0
  list(
    profile = if (object$clusters > 1) array("profile"),
    coefficients = if (object$kind == "regression" && !is.null(array("coefficients"))) {
      regression_table(object, cluster)
    },
    noise = array("noise"),
    components = if (has_components) {
      rbind("variance explained" = array("explained_variance"), kurtosis = array("kurtosis"),
            stability = array("stability"), recurrence = array("recurrence"))
    },
    correlations = if (has_components && !is.null(object$rows)) {
      ica_correlations(object, cluster = cluster)
    }
  )
}

summary.ica_model <- function(object, ...) {
  chkDots(...)
  clusters <- lapply(seq_len(object$clusters), summarise_cluster, object)
  structure(class = "summary.ica_model", list(
    call = object$call,
    description = describe_model(object),
    r2 = scores(object),
    candidates = candidates(object),
    shares = shares(object),
    clusters = stats::setNames(clusters, cluster_names(object)),
    flags = vapply(flag_conditions(object), conditionMessage, "")
  ))
}

print_section <- function(title, value, ...) {
  if (length(value) == 0) return()
  cat("\n", title, "\n", sep = "")
  print(value, ...)
}

# Figures that are all near 1 in size read best with a fixed number of decimals.
decimals <- function(values, count) {
  if (length(values) > 0) round(values, count)
}

print_heading <- function(description, call, r2) {
  writeLines(description)
  print_section("Call:", call)
  print_section("R squared of predictions from the variables alone:", decimals(r2, 3))
}

print_flags <- function(flags) {
  for (text in flags) writeLines(c("", strwrap(paste("Warning:", text), exdent = 2)))
}

print.ica_model <- function(x, ...) {
  print_heading(describe_model(x), x$call, scores(x))
  if (x$clusters > 1) print_section("Share of the rows:", decimals(shares(x), 3))
  print_flags(vapply(flag_conditions(x), conditionMessage, ""))
  invisible(x)
}

print_cluster <- function(cluster, digits, most) {
  apart <- cluster$profile[order(-abs(c(cluster$profile, numeric())))]
  print_section("What sets it apart (its mean less that of all rows, in standard deviations):",
                decimals(utils::head(apart, 5), 2))
  print_section("Coefficients, in the columns' own units:", cluster$coefficients, digits = digits)
  print_section("Noise (root mean square error, in sample):", cluster$noise, digits = digits)
  print_section("Components (in sample):", decimals(cluster$components, 3))
  correlations <- cluster$correlations
  if (length(correlations) > most) {
    cat("\nThe correlations with the columns are too many to show: see ica_correlations().\n")
  } else {
    print_section("Correlations with the columns (in sample):", decimals(correlations, 2),
                  na.print = "-")
  }
}

print.summary.ica_model <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  print_heading(x$description, x$call, x$r2)
  print_section("Numbers of clusters tried (greater evidence is better):", x$candidates,
                row.names = FALSE)
  for (i in seq_along(x$clusters)) {
    if (length(x$clusters) > 1) {
      cat(sprintf("\n== Cluster %d: %.1f%% of the rows\n", i, 100 * x$shares[i]))
    }
    print_cluster(x$clusters[[i]], digits, most = 400) # about a screenful
  }
  print_flags(x$flags)
  invisible(x)
}
