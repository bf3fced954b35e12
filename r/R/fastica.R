# The function of the CRAN package fastICA, with its arguments and its fields.

# nolint start: object_name_linter.
fastICA <- function(X, n.comp, alg.typ = c("parallel", "deflation"), fun = c("logcosh", "exp"),
                    alpha = 1, method = c("R", "C"), row.norm = FALSE, maxit = 200, tol = 1e-04,
                    verbose = FALSE, w.init = NULL) {
  # nolint end
  method <- match.arg(method)
  x <- as_rows(drop(X), "X")
  if (!isTRUE(n.comp >= 1)) fail("n.comp must be 1 or more")
  if (n.comp > min(dim(x))) message("n.comp is more than X allows, so it is ", min(dim(x)))
  # That package's R method standardizes the columns, and its C method the rows.
  if (row.norm) x <- if (method == "R") scale(x) else t(scale(t(scale(x, scale = FALSE))))
  model <- ica_fit(
    x, "fastica",
    components = min(n.comp, dim(x)),
    algorithm = c(parallel = "auto", deflation = "deflation")[[match.arg(alg.typ)]],
    contrast = match.arg(fun),
    logcosh_scale = alpha,
    # This tol bounds the gradient, which is stricter, so the default limit would often be too low.
    max_iter = if (!missing(maxit)) maxit,
    tol = tol,
    initial_rotation = w.init
  )
  if (verbose) message(paste(describe_model(model), collapse = "\n"))
  arrays <- model$arrays[[1]]
  sources <- ask_library("sources", model = model$bytes, cluster = 1L, x = x)
  dimnames(sources) <- if (!is.null(rownames(x))) list(rownames(x), NULL)
  centered <- ask_library("centered", x = x, center = arrays$center)
  dimnames(centered) <- dimnames(x)
  list(X = centered, K = t(arrays$whitening), W = t(arrays$rotation), A = t(arrays$mixing),
       S = sources)
}
